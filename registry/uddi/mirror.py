"""Keeps UDDI's entries true to the directory's services, in the transaction that changes them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Max

from portal.accounts import organisations
from portal.accounts.models import Organisation
from registry.descriptions.formats.wsdl.model import Declaration
from registry.services.models import Service, Status
from registry.uddi import keys, tmodels
from registry.uddi.fingerprints import audited, claimed_key, fingerprint
from registry.uddi.models import Entry, Kind
from registry.uddi.storage import rewrite, set_public, settle, write
from registry.uddi.wire.editing import detach, ensure, recategorise, references_in, set_first
from registry.uddi.wire.elements import Element, U, every, fitted, reference, text

LONGEST_NAME = 100  # of a service in the directory
WSDL_SYSTEMS = (keys.WSDL_TYPES, keys.NAMESPACE, keys.LOCAL_NAME)

is_paused = ContextVar("is_paused", default=False)


@contextmanager
def paused() -> Iterator[None]:
    """For a publisher's own changes, where the entry comes first and the service follows."""
    before = is_paused.set(True)
    try:
        yield
    finally:
        is_paused.reset(before)


@transaction.atomic
def mirror(service_id: UUID, status_only: bool = False) -> None:
    service = Service.objects.select_related("provider", "specification").get(id=service_id)
    binding = Entry.objects.select_related("parent").filter(service=service).first()
    claimed_before = binding and binding.specification_id
    if service.status == Status.RETIRED:
        _remove(binding)
    else:
        if not (binding and status_only):
            binding = _described(service, binding)
        set_public(binding, service.status == Status.LISTED)
        settle(binding.parent_id)
    for each in sorted({claimed_before or service.specification_id, service.specification_id}):
        tmodels.reveal(each)


def rename_business(organisation: Organisation) -> None:
    for business in Entry.objects.filter(key=keys.key_of(organisation.id), is_made=True):
        set_first(element := business.element(), "name", organisation.name)
        rewrite(business, element)


def parent_of(entry: Entry) -> Entry:
    assert entry.parent
    return entry.parent


def next_position(parent: Entry) -> int:
    return int(parent.children.aggregate(last=Max("position", default=-1))["last"]) + 1


def _remove(binding: Entry | None) -> None:
    if binding:
        entry = parent_of(binding)
        set_public(binding, False)
        binding.delete()
        if not entry.children.exists():
            set_public(entry, False)
            entry.delete()
        settle(entry.id or entry.parent_id)


def _described(service: Service, binding: Entry | None) -> Entry:
    tmodels.register(service.specification)
    if binding is None:
        entry = _new_service(_business_of(service.provider), keys.key_of(service.id))
        binding = Entry(key=keys.key_of(uuid4()), kind=Kind.BINDING, owner=service.provider)
        binding.service, binding.is_made = service, True
        element, offer = U.bindingTemplate(U.accessPoint(useType="endPoint")), U.businessService()
    else:
        entry, element = parent_of(binding), binding.element()
        offer = entry.element()
        if _is_renamed(entry, service) and entry.children.exclude(id=binding.id).exists():
            # Its other bindings were not auditioned under the new name.
            set_public(binding, False)
            settle(entry.id)
            entry = _new_service(parent_of(entry), keys.key_of(uuid4()))
    _describe_service(entry, offer, service)
    binding.parent, binding.specification = entry, service.specification
    _describe_binding(binding, element, service)
    return binding


def _business_of(organisation: Organisation) -> Entry:
    key = keys.key_of(organisation.id)
    if not Entry.objects.filter(key=key).exists():
        organisations.locked(organisation)
    if business := Entry.objects.filter(key=key).first():
        return business
    element = U.businessEntity(U.name(fitted(organisation.name) or "Unnamed"))
    return write(Entry(key=key, kind=Kind.BUSINESS, owner=organisation, is_made=True), element)


def _new_service(business: Entry, key: str) -> Entry:
    place = {"parent": business, "position": next_position(business)}
    return Entry(key=key, kind=Kind.SERVICE, owner_id=business.owner_id, is_made=True, **place)


def _is_renamed(entry: Entry, service: Service) -> bool:
    return bool(entry.name) and fitted(entry.name, LONGEST_NAME) != fitted(service.name)


def _describe_service(entry: Entry, element: Element, service: Service) -> None:
    element.set("businessKey", parent_of(entry).key)
    if not entry.name or _is_renamed(entry, service):
        set_first(element, "name", service.name)
    set_first(element, "description", service.description)
    if entry.is_made:
        stale, fresh = references_in(element, *WSDL_SYSTEMS), _wsdl_service(service)
        if [dict(each.attrib) for each in stale] != [dict(each.attrib) for each in fresh]:
            recategorise(element, stale, fresh)
    rewrite(entry, element)


def _wsdl_service(service: Service) -> list[Element]:
    bindings = audited(service.specification, service.binding, service.endpoint)
    if not (found := next((each["service"] for each in bindings if each["service"]), None)):
        return []
    declared = Declaration(**found)
    return [
        reference(keys.WSDL_TYPES, "service", "uddi-org:wsdl:types"),
        *tmodels.in_namespace(declared),
        reference(keys.LOCAL_NAME, declared.name, "uddi-org:xml:localName"),
    ]


def _describe_binding(binding: Entry, element: Element, service: Service) -> None:
    element.set("serviceKey", parent_of(binding).key)
    ensure(element, "accessPoint").text = service.endpoint
    _restate_fingerprint(binding, element, service)
    if not service.side_effects:
        recategorise(element, side_effects_allowed(element), [])
    rewrite(binding, element)
    binding.save(update_fields=["parent", "specification"])


def side_effects_allowed(binding: Element) -> list[Element]:
    return [e for e in references_in(binding, keys.SIDE_EFFECTS) if e.get("keyValue") == "allowed"]


def _restate_fingerprint(binding: Entry, element: Element, service: Service) -> None:
    """Of the portal's tModels, a binding names just those that its audition covers."""
    covered, details = fingerprint(service), ensure(element, "tModelInstanceDetails")
    named = {each.get("tModelKey", "") for each in details}
    made = Entry.objects.filter(key__in=named - covered.keys(), specification__isnull=False)
    beyond = set(made.values_list("key", flat=True))
    for info in every(details, "tModelInstanceInfo"):
        key, parameters = info.get("tModelKey"), text(info, "instanceDetails/instanceParms")
        if key in beyond or (key == claimed_key(service) and parameters.strip() != service.profile):
            detach(info)
    if len(details) < len(named) or not (named and binding.is_signed):
        named = {each.get("tModelKey", "") for each in details}
        details.extend(_instance(*each) for each in covered.items() if each[0] not in named)


def _instance(key: str, parameters: str) -> Element:
    info = U.tModelInstanceInfo(tModelKey=key)
    if parameters:
        # The schema lets instanceParms stand alone, but zeep cannot read it so.
        overview = U.overviewDoc(U.description("The name of the port or profile"))
        info.append(U.instanceDetails(overview, U.instanceParms(fitted(parameters))))
    return info
