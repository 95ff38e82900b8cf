"""A wrapper: for each required operation, the candidate's operation and where each value goes."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from certification.engine.selection.matching import Match
from certification.engine.selection.names import are_similar, bare, likeness
from certification.engine.selection.orders import are_all_within, orders_of
from certification.engine.selection.pairing import Pairing, pair
from certification.engine.selection.signatures import Names, needed_fields
from registry.descriptions.values.shapes import Fields, Record, Shape

MOST_INPUT_ORDERS = 120
MOST_RESULT_ORDERS = 12


class Move(NamedTuple):
    source: Names
    target: Names
    items: tuple["Move", ...] | None  # for a list


class Mapping(NamedTuple):
    """`faults` pairs required faults with the candidate's, where their names are alike."""

    operation: str
    inputs: tuple[Move, ...]
    outputs: tuple[Move, ...]
    faults: tuple[tuple[str, str], ...]

    def __str__(self) -> str:
        places = (f"{'.'.join(each.target)}={'.'.join(each.source)}" for each in self.inputs)
        return f"{self.operation}({', '.join(places)})"


Wrapper: TypeAlias = dict[str, Mapping]


def mappings_of(match: Match) -> Iterator[Mapping]:
    """One for each order of parameters and results, the likeliest first."""
    faults = tuple(fault_names(match.required.faults, match.offered.faults).items())
    results = [_moves(each) for each in islice(orders_of(match.outputs), MOST_RESULT_ORDERS)]
    for inputs in map(_moves, islice(orders_of(match.inputs), MOST_INPUT_ORDERS)):
        for outputs in results:
            yield Mapping(match.offered.name, inputs, outputs, faults)


def has_every_mapping(match: Match) -> bool:
    """Otherwise the right one may be among those left out, and misses prove nothing."""
    limits = (match.inputs, MOST_INPUT_ORDERS), (match.outputs, MOST_RESULT_ORDERS)
    return all(are_all_within(*each) for each in limits)


def restored_wrapper(plain: dict[str, Any]) -> Wrapper:
    """A wrapper that has been through JSON."""
    return {
        name: Mapping(operation, _restored(inputs), _restored(outputs), tuple(map(tuple, faults)))
        for name, (operation, inputs, outputs, faults) in plain.items()
    }


def _restored(moves: list[Any]) -> tuple[Move, ...]:
    return tuple(Move(tuple(s), tuple(t), None if i is None else _restored(i)) for s, t, i in moves)


def fault_names(required: Names, offered: Names) -> dict[str, str]:
    pairs = [
        (ours, theirs)
        for ours in required
        for theirs in offered
        if bare(ours) == bare(theirs) or are_similar(_kernel(ours), _kernel(theirs))
    ]
    names: dict[str, str] = {}
    for ours, theirs in sorted(pairs, key=lambda each: -likeness(*each)):
        if ours not in names and theirs not in names.values():
            names[ours] = theirs
    return names


def _kernel(fault: str) -> str:
    return fault.removesuffix("Fault").removesuffix("Exception").removesuffix("Error") or fault


def faults_meant(mapping: Mapping, required: Names, given: Names) -> Names:
    """The required faults for which a refusal stands: its namesake, else all that have none."""
    names = dict(mapping.faults)
    named = tuple(ours for ours, theirs in names.items() if theirs in given)
    return named or tuple(each for each in required if each not in names)


def frame_of(shape: Shape | None, depth: int = 6) -> Fields | None:
    """The records that a message of this shape cannot do without."""
    if not (isinstance(shape, Record) and depth):
        return None
    inner = {each.name: frame_of(each.shape, depth - 1) for each in needed_fields(shape.content)}
    return {name: each for name, each in inner.items() if each is not None}


def _moves(pairing: Pairing) -> tuple[Move, ...]:
    moves = []
    for wanted, offered in pairing:
        inner = pair(wanted.items, offered.items, pairing.is_input) if wanted.items else None
        items = _moves(inner) if inner else None
        source, target = (wanted, offered) if pairing.is_input else (offered, wanted)
        moves.append(Move(source.path, target.path, items))
    return tuple(moves)
