"""What a binding claims. A `ValidationError` says why it cannot be auditioned."""

from django.core.exceptions import ValidationError

from registry.services.models import Service
from registry.specifications.models import Specification
from registry.standards.models import Stage, Version
from registry.uddi.callers import Caller
from registry.uddi.fingerprints import audited, keys_in, wsdl_bindings
from registry.uddi.keys import key_of
from registry.uddi.models import Entry, Kind
from registry.uddi.terms import fingerprint_of
from registry.uddi.tmodels import published_versions
from registry.uddi.wire.elements import Element, every, text

INDIRECT = ("bindingtemplate", "hostingredirector", "wsdldeployment")
LONGEST_ENDPOINT = 500


def named_tmodels(caller: Caller, binding: Element) -> list[Entry]:
    """Those in its fingerprint that stand for a specification, or for a part of one."""
    made = caller.entries(Kind.TMODEL).filter(specification__isnull=False)
    return list(made.filter(key__in=fingerprint_of(binding)))


def is_direct(binding: Element) -> bool:
    return any(e.get("useType", "").lower() not in INDIRECT for e in every(binding, "accessPoint"))


def endpoint_of(binding: Element) -> str:
    if not is_direct(binding):
        raise ValidationError(
            "It points elsewhere for its address, and only the service's own can be auditioned. "
            "Give an accessPoint with the useType endPoint."
        )
    if len(endpoint := text(binding, "accessPoint")) > LONGEST_ENDPOINT:
        raise ValidationError(f"Its access point is longer than {LONGEST_ENDPOINT} characters.")
    return endpoint


def claim_of(
    binding: Element, named: list[Entry], service: Service | None
) -> tuple[Specification | Version, str]:
    """What to audition against, and in which profile. Unless it names another, a claim stands."""
    if service and not named:
        return service.version or service.specification, service.profile
    source = _source(named, service)
    infos = {e.get("tModelKey"): e for e in every(binding, "tModelInstanceDetails/*")}
    if (info := infos.get(key_of(source.id))) is not None:
        return source, text(info, "instanceDetails/instanceParms").strip()
    is_same = service and source == (service.version or service.specification)
    return source, service.profile if service and is_same else ""


def wsdl_binding_of(
    source: Specification | Version, named: list[Entry], endpoint: str, service: Service | None
) -> str:
    """The choice under which an audition covers each port type and WSDL binding that is named."""
    specification = source.specification if isinstance(source, Version) else source
    offered = wsdl_bindings(specification)
    wanted = keys_in(offered) & {each.key for each in named}
    present = [service.binding] if service and service.specification == specification else []
    for name in (*present, "", *(each["name"] for each in offered)):
        if wanted <= keys_in(audited(specification, name, endpoint)):
            return str(name)
    raise ValidationError(
        "No one audition covers all the WSDL bindings and port types that it names. "
        "Give each WSDL binding a bindingTemplate of its own."
    )


def _source(named: list[Entry], service: Service | None) -> Specification | Version:
    if not named:
        raise ValidationError(
            "It names no registered specification. Add a tModelInstanceInfo with the key of one."
        )
    versions = [each.version for each in named if each.version]
    if len(versions) > 1 or len({each.specification_id for each in named}) > 1:
        raise ValidationError(
            "It names more than one specification. Give each a bindingTemplate of its own."
        )
    specification = named[0].specification
    assert specification
    if versions:
        return versions[0]
    if service and service.specification == specification:
        return service.version or specification
    published = published_versions(specification.id)
    return published.filter(stage=Stage.PUBLISHED).first() or published.first() or specification
