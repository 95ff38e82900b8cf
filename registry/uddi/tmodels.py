"""The tModels that stand for specifications. WSDL is mapped as OASIS's technical note has it."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse

from registry.descriptions.formats.wsdl.model import Declaration
from registry.services.models import Service, Status
from registry.specifications.models import Specification
from registry.standards.models import Stage, Version
from registry.uddi import keys
from registry.uddi.fingerprints import WsdlBinding, part_key, wsdl_bindings
from registry.uddi.models import Entry, Kind
from registry.uddi.storage import rewrite, write
from registry.uddi.wire.elements import Element, U, fitted, reference

LONGEST_ADDRESS = 3000


@transaction.atomic
def register(specification: Specification) -> Entry:
    """Makes its tModels unless they exist, and gives the one that stands for the whole."""
    key = keys.key_of(specification.id)
    if not Entry.objects.filter(key=key).exists():
        Specification.objects.select_for_update(no_key=True).only("id").get(id=specification.id)
    if whole := Entry.objects.filter(key=key).first():
        return whole
    element = _tmodel(
        specification.name or "Unnamed specification",
        f"The specification {specification}, as {specification.owner} supplied it",
        _overview(specification),
        [reference(keys.ROLE, "specification"), _typed("specification")],
    )
    whole = write(_entry(key, specification), element)
    bindings = wsdl_bindings(specification)
    for key, each in {each["port_key"]: each for each in bindings}.items():
        _hang_wsdl(whole, specification, key, "portType", Declaration(**each["port_type"]), [])
    for each in bindings:
        if each["key"]:
            declared = Declaration(**each["declared"])
            _hang_wsdl(whole, specification, each["key"], "binding", declared, _spoken(each))
    for each in specification.summary["protocols"]:
        overview = file_path(specification, each["file"])
        hang(specification, "protocol", each["number"], each["name"], overview)
    return whole


def hang(
    specification: Specification,
    role: str,
    label: int | str,
    name: str,
    path: str,
    categories: Sequence[Element] = (),
) -> Entry:
    """Gives a specification a tModel for a protocol or a facet, or renews the one of that label.

    `path` is where this portal serves its document. It is as public as the specification's own.
    """
    whole, key = register(specification), part_key(specification, role, label)
    element = _tmodel(
        name or role,
        f"A {role} of {specification}",
        _document(path, "text"),
        [*_membership(whole, role), *categories],
    )
    entry = Entry.objects.filter(key=key).first() or _entry(key, specification, whole.is_public)
    return write(entry, element)


@transaction.atomic
def register_version(version: Version) -> None:
    """For one that is no draft. Once it is withdrawn, its tModel is hidden."""
    specification, key = version.specification, keys.key_of(version.id)
    element = _tmodel(
        str(version),
        f"Published by {version.standard.body}, and now {version.stage}",
        _overview(specification),
        [*_membership(register(specification), "version"), _typed("specification")],
    )
    entry = Entry.objects.filter(key=key).first() or _entry(key, specification, True)
    entry.version, entry.is_hidden = version, version.stage == Stage.WITHDRAWN
    element.set("tModelKey", key)
    rewrite(entry, element)
    reveal(specification.id)


def reveal(specification_id: UUID) -> None:
    """Its tModels are public while it is published, or while a listed service claims it."""
    entries = Entry.objects.filter(kind=Kind.TMODEL, specification=specification_id)
    if not (is_public := published_versions(specification_id).exists()):
        list(entries.select_for_update(no_key=True).order_by("id").values("id"))
        claims = Service.objects.filter(specification=specification_id)
        is_public = claims.filter(status=Status.LISTED).exists()
    entries.exclude(is_public=is_public).update(is_public=is_public)


def published_versions(specification_id: UUID) -> QuerySet[Version]:
    return Version.objects.filter(specification=specification_id).exclude(stage=Stage.DRAFT)


def file_path(specification: Specification, name: str) -> str:
    path = reverse("uddi_file", args=[specification.id, name])
    return path if len(path) <= LONGEST_ADDRESS else reverse("uddi_files", args=[specification.id])


def in_namespace(declared: Declaration) -> list[Element]:
    found = [reference(keys.NAMESPACE, declared.namespace, "uddi-org:xml:namespace")]
    return found if declared.namespace else []


def _entry(key: str, specification: Specification, is_public: bool = False) -> Entry:
    facts = {"owner_id": specification.owner_id, "specification": specification}
    return Entry(key=key, kind=Kind.TMODEL, is_made=True, is_public=is_public, **facts)


def _tmodel(name: str, description: str, overview: Element, categories: list[Element]) -> Element:
    headings = U.name(fitted(name) or "Unnamed"), U.description(fitted(description))
    return U.tModel(*headings, overview, U.categoryBag(*categories))


def _document(path: str, use: str) -> Element:
    return U.overviewDoc(
        U.description("For those who may read it"), U.overviewURL(path, useType=use)
    )


def _overview(specification: Specification) -> Element:
    return _document(reverse("uddi_files", args=[specification.id]), "archive")


def _typed(value: str) -> Element:
    return reference(keys.TYPES, value, f"uddi-org:types:{value}")


def _membership(whole: Entry, role: str) -> list[Element]:
    return [reference(keys.ROLE, role), reference(keys.PART_OF, whole.key)]


def _hang_wsdl(
    whole: Entry,
    specification: Specification,
    key: str,
    role: str,
    declared: Declaration,
    categories: list[Element],
) -> None:
    kind = reference(keys.WSDL_TYPES, role, "uddi-org:wsdl:types")
    element = _tmodel(
        declared.name,
        f"A {role} of {specification}",
        _document(file_path(specification, declared.file), "wsdlInterface"),
        [*in_namespace(declared), kind, *categories, *_membership(whole, role)],
    )
    write(_entry(key, specification), element)


def _spoken(binding: WsdlBinding) -> list[Element]:
    soap = keys.SOAP if binding["version"] == "1.1" else keys.SOAP_12
    return [
        reference(keys.PORT_TYPE, binding["port_key"], "uddi-org:wsdl:portTypeReference"),
        reference(keys.PROTOCOL, soap, "uddi-org:wsdl:categorization:protocol"),
        reference(keys.TRANSPORT, keys.HTTP, "uddi-org:wsdl:categorization:transport"),
        _typed("wsdlSpec"),
    ]
