"""Whether conversations keep out of each other's way, and where one would block all others."""

from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import field_at


def are_apart(protocols: list[Protocol], operations: list[Operation]) -> bool:
    """Whether no conversation of these operations can upset another."""
    if all(each.safe for each in operations):
        return True
    tokens = [path for protocol in protocols for path in protocol.tokens]
    # A protocol with no token of its own is kept apart by another's, if its calls carry that.
    riders = {name for each in protocols if not each.tokens for name in each.operations}
    return bool(tokens) and all(
        any(field_at(each.request, path) for path in tokens)
        for each in operations
        if each.name in riders
    )


def dead_ends(specification: Specification, profile: str) -> list[str]:
    """Where cases take turns, the states from which none could return the service for the next."""
    protocols, operations = specification.protocols, specification.interface.operations
    if profile:
        reach = specification.reach_of(profile)
        protocols = [*reach.protocols]
        operations = {name: operations[name] for name in reach.operations}
    callable_ones = [each for each in operations.values() if not each.defect]
    if any(each.setup for each in protocols) or are_apart(protocols, callable_ones):
        return []
    return [state for each in protocols for state in _one_way_states(each)]


def _one_way_states(protocol: Protocol) -> list[str]:
    stranded = protocol.reachable - protocol.leading_to(protocol.initial)
    return [each for each in protocol.states if each in stranded]
