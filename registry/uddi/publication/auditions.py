"""Makes a saved binding a service of the directory, by the same rules as the form."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q

from portal.accounts.models import Organisation
from portal.network.policy import resolve
from registry.services import claims, submission
from registry.services.addresses import check_endpoint
from registry.services.control import obstacle
from registry.services.details import DETAILS, Details
from registry.services.models import Service, Status
from registry.specifications.models import Specification
from registry.standards.models import Version
from registry.uddi import keys
from registry.uddi.callers import Caller
from registry.uddi.mirror import LONGEST_NAME, mirror, parent_of, side_effects_allowed
from registry.uddi.models import Entry
from registry.uddi.publication.ownership import publisher_of
from registry.uddi.publication.references import (
    claim_of,
    endpoint_of,
    is_direct,
    named_tmodels,
    wsdl_binding_of,
)
from registry.uddi.wire.editing import references_in
from registry.uddi.wire.elements import Element, every, fitted, text
from registry.uddi.wire.errors import Code, UddiError

MOST_ADDRESSES = 20


def check_addresses(caller: Caller, call: Element) -> None:
    """Before the call's transaction, which a slow name server must not hold open."""
    found = {
        text(each, "accessPoint")
        for each in every(call, ".//bindingTemplate")
        if is_direct(each) and named_tmodels(caller, each)
    }
    in_use = publisher_of(caller).services.exclude(status=Status.RETIRED)
    saved = [each.get("bindingKey", "") for each in every(call, ".//bindingTemplate")]
    touched = in_use.filter(Q(endpoint__in=found) | Q(template__key__in=saved))
    known = set(touched.values_list("endpoint", flat=True))
    if len(found := found - known) > MOST_ADDRESSES:
        message = f"One call may bring {MOST_ADDRESSES} new access points to audition, at most."
        raise UddiError(Code.E_tooManyOptions, message)
    for address in sorted(found):
        try:
            check_endpoint(address, "access point")
        except ValidationError as error:
            raise UddiError(Code.E_invalidValue, f"{address}: {error.messages[0]}") from error
    for address in known:  # its audition may start again
        resolve(address)


def audition(caller: Caller, binding: Entry, was_declared_safe: bool) -> None:
    """A new binding that cannot be auditioned stays pending. An old one refuses the change."""
    binding.reason = ""
    try:
        with transaction.atomic():
            _submit_or_amend(caller, binding, was_declared_safe)
    except ValidationError as error:
        binding.reason = " ".join(error.messages)
        if binding.service:
            message = f"The binding '{binding.key}' cannot be changed so. {binding.reason}"
            raise UddiError(Code.E_valueNotAllowed, message, "bindingKey") from error
    binding.save(update_fields=["service", "reason"])
    if binding.service_id:
        mirror(binding.service_id)


def _submit_or_amend(caller: Caller, binding: Entry, was_declared_safe: bool) -> None:
    element, service = binding.element(), binding.service
    endpoint, named = endpoint_of(element), named_tmodels(caller, element)
    source, profile = claim_of(element, named, service)
    details = replace(
        _described(parent_of(binding), service, endpoint),
        binding=wsdl_binding_of(source, named, endpoint, service),
        profile=profile,
        side_effects=bool(side_effects_allowed(element))
        or (not was_declared_safe and _stays_safe(service, endpoint)),
    )
    certifier = _certifier(element, source)
    if service is None:
        binding.service = submission.submit(
            publisher_of(caller), details, source, caller.user, certify=True, certifier=certifier
        )
        return
    service = submission.amend(service, details, source)
    if service.status in (Status.PENDING, Status.DENIED):
        binding.reason = _start(caller, service, certifier)


def _described(entry: Entry, service: Service | None, endpoint: str) -> Details:
    """UDDI holds less of a text than the form does, so one that still fits stays as it is."""
    name, description = fitted(entry.name, LONGEST_NAME), text(entry.element(), "description")
    if service is None:
        return Details(endpoint=endpoint, name=name, description=description)
    details = Details(**{each: getattr(service, each) for each in DETAILS})
    return replace(
        details,
        endpoint=endpoint,
        name=service.name if name in ("", fitted(service.name)) else name,
        description=details.description
        if description == fitted(service.description)
        else description,
    )


def _stays_safe(service: Service | None, endpoint: str) -> bool:
    """What the provider declared on the page holds for that one endpoint."""
    return service is not None and service.side_effects and service.endpoint == endpoint


def _certifier(binding: Element, source: Specification | Version) -> Organisation | None:
    for each in references_in(binding, keys.CERTIFIER) if isinstance(source, Version) else ():
        name = each.get("keyValue", "")
        accepted = Organisation.objects.filter(accepting_standards__versions=source.id)
        if not (certifier := accepted.filter(name__iexact=name).first()):
            raise ValidationError(f"{source} accepts no certifier named '{name}'.")
        return certifier
    return None


def _start(caller: Caller, service: Service, certifier: Organisation | None) -> str:
    """Gives what stands in the way, if anything but a proof of control does."""
    try:
        with transaction.atomic():
            if service.version:
                claims.await_certification(service, certifier or service.awaited_certifier)
            if not obstacle(service):
                submission.request_audition(service, caller.user)
    except ValidationError as error:
        return " ".join(error.messages)
    return ""
