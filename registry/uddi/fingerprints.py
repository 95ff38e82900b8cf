"""The keys of a specification's tModels, and which of them a service's audition covers."""

from typing import Any

from registry.descriptions.formats.wsdl.model import Declaration, path_of
from registry.services.models import Service
from registry.specifications.models import Specification
from registry.uddi.keys import key_of

WsdlBinding = dict[str, Any]  # as in a specification's summary


def part_key(specification: Specification, role: str, label: object) -> str:
    return f"{key_of(specification.id)}:{role}:{label}".lower()


def wsdl_bindings(specification: Specification) -> list[WsdlBinding]:
    """Each with the `key` of its tModel, and that of its port type."""
    found, port_types = [], dict[Declaration, int]()
    for number, each in enumerate(specification.summary["bindings"], 1):
        rank = port_types.setdefault(Declaration(**each["port_type"]), len(port_types) + 1)
        own = part_key(specification, "binding", number) if each["declared"] else ""
        found.append(each | {"key": own, "port_key": part_key(specification, "portType", rank)})
    return found


def audited(specification: Specification, name: str, endpoint: str) -> list[WsdlBinding]:
    """The WSDL bindings through which an audition calls: the first that fits for each port type."""
    offered, path = wsdl_bindings(specification), path_of(endpoint)
    if name:
        fitting = [each for each in offered if each["name"] == name]
    else:
        fitting = [each for each in offered if path and path in each["ports"].values()] or offered
    first: dict[str, WsdlBinding] = {}
    for each in fitting:
        first.setdefault(each["port_key"], each)
    return list(first.values())


def keys_in(bindings: list[WsdlBinding]) -> set[str]:
    return {key for each in bindings for key in (each["key"], each["port_key"]) if key}


def claimed_key(service: Service) -> str:
    return key_of(service.version_id or service.specification_id)


def fingerprint(service: Service) -> dict[str, str]:
    """For each tModel, its `instanceParms`: a profile's name, or a port's."""
    specification, path = service.specification, path_of(service.endpoint)
    found = {key_of(specification.id): "", claimed_key(service): service.profile}
    for each in audited(specification, service.binding, service.endpoint):
        if each["key"]:
            ports = sorted(each["ports"], key=lambda port: each["ports"][port] != path)
            found[each["key"]] = next(iter(ports), "")
        found[each["port_key"]] = ""
    protocols = () if service.profile else specification.summary["protocols"]
    return found | {part_key(specification, "protocol", e["number"]): "" for e in protocols}
