"""Everything that is wrong with a WSDL: what it costs, and which rules it breaks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from registry.descriptions.checking.usability import uselessness
from registry.descriptions.formats.wsdl.definitions import Definitions
from registry.descriptions.formats.wsdl.model import Signature, WsdlInterface, WsdlOperation
from registry.descriptions.formats.wsdl.profile import breaches
from registry.descriptions.problems import Problem

MOST_NAMED = 3
MOST_PER_RULE = 5


def lint(definitions: Definitions, interface: WsdlInterface) -> list[Problem]:
    operations = [each for each in interface.operations.values() if isinstance(each, WsdlOperation)]
    signatures = [
        (operation, signature)
        for operation in operations
        for binding in operation.bindings
        for signature in operation.read_signatures(binding)
    ]
    costs = _costs(operations, signatures)
    return [
        *filter(None, [uselessness(interface)]),
        *(replace(problem, message=f"{problem.message} {cost}") for problem, cost in costs.items()),
        *(problem for problem in interface.validator.problems() if problem not in costs),
        *_abridged(breaches(definitions, signatures)),
    ]


def _costs(
    operations: list[WsdlOperation], signatures: list[tuple[WsdlOperation, Signature]]
) -> dict[Problem, str]:
    lost: dict[Problem, list[str]] = defaultdict(list)
    costs = {}
    for operation in operations:
        if operation.unbound:
            lost[operation.unbound].append(operation.name)
    for operation, signature in signatures:
        if signature.defect:
            lost[signature.defect].append(operation.name)
        types = signature.input.types
        for message in filter(None, (signature.input, signature.output)):
            for part in message.declared_headers:
                if defect := part.defect(types):
                    costs[defect] = f"The header '{part.name}' is left out."
        for name, parts in signature.faults.items():
            for defect in filter(None, (part.defect(types) for part in parts)):
                costs[defect] = f"The detail of the fault '{name}' is not checked."
    return costs | {
        problem: f"{_listed(list(dict.fromkeys(names)))} cannot be tested."
        for problem, names in lost.items()
    }


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return f"Operation{'s' * (len(names) > 1)} {', '.join(names[:MOST_NAMED])}{more}"


def _abridged(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A generated WSDL breaks a rule in every operation alike, so the rest are only counted."""
    by_rule = defaultdict(list)
    for problem in dict.fromkeys(problems):
        by_rule[problem.rule].append(problem)
    for alike in by_rule.values():
        *first, last = alike[:MOST_PER_RULE]
        yield from first
        more = len(alike) - MOST_PER_RULE
        suffix = f" The same goes for {more} more." if more > 0 else ""
        yield replace(last, message=last.message + suffix)
