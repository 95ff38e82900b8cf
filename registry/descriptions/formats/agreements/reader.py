"""Reads service levels from a file in any of their languages."""

from collections import Counter
from dataclasses import replace

from registry.descriptions.files import xml
from registry.descriptions.files.documents import Mapping, read_documents, start_of
from registry.descriptions.formats.agreements.elements import name_of
from registry.descriptions.formats.agreements.model import Agreement
from registry.descriptions.formats.agreements.native import read_levels
from registry.descriptions.formats.agreements.ws_agreement import read_ws_agreement
from registry.descriptions.formats.agreements.wsla_reader import read_wsla
from registry.descriptions.problems import Place, Problem, SpecificationError

MOST_BYTES = 2 << 20
MOST_OBJECTIVES = 500
WSLA_ROOTS = ("SLA", "WSLA")
WS_AGREEMENT_ROOTS = ("Agreement", "AgreementOffer", "Template", "AgreementProperties")


def read_agreement(file: str, content: bytes) -> Agreement:
    """Raises `SpecificationError`. No two of its objectives have one name."""
    if len(content) > MOST_BYTES:
        message = f"an agreement may hold {MOST_BYTES >> 20} MiB. Split this one."
        raise SpecificationError.at(Place(file), message)
    is_xml = start_of(content).lstrip().startswith("<")
    agreement = _read_xml(file, xml.parse(file, content)) if is_xml else _read_yaml(file, content)
    if agreement is None:
        message = "this is no WSLA or WS-Agreement document, and no YAML file with 'objectives'."
        raise SpecificationError.at(Place(file), message)
    _check_size(file, len(agreement.objectives))
    if not agreement.objectives:
        agreement.warnings.append(Problem(Place(file), "this agreement states no objective."))
    seen: Counter[str] = Counter()
    for index, each in enumerate(agreement.objectives):
        seen[each.name] += 1
        if seen[each.name] > 1:
            agreement.objectives[index] = replace(each, name=f"{each.name} #{seen[each.name]}")
    return agreement


def _read_xml(file: str, root: xml.Element) -> Agreement | None:
    """The agreement may lie in a wrapper, such as the envelope that carried it."""
    _check_size(file, sum(1 for _ in root.iter("{*}Predicate", "{*}GuaranteeTerm")) // 2)
    for element in root.iter(*(f"{{*}}{name}" for name in WSLA_ROOTS + WS_AGREEMENT_ROOTS)):
        if name_of(element) in WSLA_ROOTS and element.find("{*}Terms") is None:
            if any(name_of(each) in ("Parties", "Obligations") for each in element):
                return read_wsla(file, element)
        elif any(name_of(each) in ("Context", "Terms") for each in element):
            return read_ws_agreement(file, element)
    return None


def _read_yaml(file: str, content: bytes) -> Agreement | None:
    for document in read_documents(file, content):
        if isinstance(document, Mapping) and document.keys() & {"levels", "objectives"}:
            return read_levels(file, document)
    return None


def _check_size(file: str, objectives: int) -> None:
    if objectives > MOST_OBJECTIVES:
        message = f"an agreement may have {MOST_OBJECTIVES} objectives. Split this one."
        raise SpecificationError.at(Place(file), message)
