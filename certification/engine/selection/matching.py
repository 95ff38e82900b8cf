"""Compares each required operation with a candidate's, at four levels."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from certification.engine.selection.names import are_similar, bare, likeness
from certification.engine.selection.pairing import Leaves, Pairing, pair
from certification.engine.selection.signatures import Signature

Level = Literal["exact", "near-exact", "soft", "near-soft"]
Merit = tuple[int, float]
POINTS: dict[Level, int] = {"exact": 4, "near-exact": 3, "soft": 2, "near-soft": 1}


@dataclass(frozen=True)
class Match:
    level: Level
    required: Signature
    offered: Signature
    inputs: Pairing
    outputs: Pairing

    @cached_property
    def closeness(self) -> float:
        """Of types and faults, from 0 to 1."""
        ours, theirs = len(self.required.faults), len(self.offered.faults)
        faults = (min(ours, theirs) + 1) / (max(ours, theirs) + 1)
        return (2 * self.inputs.closeness + 2 * self.outputs.closeness + faults) / 5

    @cached_property
    def score(self) -> float:
        """From 0 to 1. It orders the matches of one level, and decides nothing."""
        name = likeness(self.required.title, self.offered.title)
        return (3 * name + self.inputs.agreement + self.outputs.agreement + self.closeness) / 6


def match_interfaces(
    required: Sequence[Signature], offered: Sequence[Signature], most: int | None = None
) -> dict[str, list[Match]]:
    """For each required operation its equally good matches, the likeliest first.

    With `most`, only so many of the likeliest are compared at each level, which is quicker.
    """
    found = {each.name: _by_name(each, offered, most) for each in required}
    claims: dict[str, Merit] = {}
    for best in (max(each, key=_merit) for each in found.values() if each):
        claims[best.offered.name] = max(_merit(best), claims.get(best.offered.name, (0, 0)))

    def is_outbid(match: Match) -> bool:
        return match.level.endswith("soft") and claims.get(match.offered.name, (0, 0)) > _merit(
            match
        )

    for each in required:
        # If the only name like createOrder is cancelOrder, which is needed too, it proves little.
        if all(map(is_outbid, named := found[each.name])):
            others = [other for other in offered if not (named and other.name in claims)]
            found[each.name] = named + _by_types(each, others, claims, most)
    return {
        name: sorted(best, key=lambda each: (not is_outbid(each), _merit(each)), reverse=True)
        for name, best in found.items()
    }


def matches_beyond(
    found: dict[str, list[Match]], name: str, offered: Sequence[Signature]
) -> list[Match]:
    """What is left for an operation whose similar names were misleading: others that fit."""
    named = (m for each in found.values() for m in each if m.level != "near-soft")
    taken = {each.offered.name for each in named}
    others = [each for each in offered if each.name not in taken]
    return sorted(_by_types(found[name][0].required, others, (), None), key=_merit, reverse=True)


def _merit(match: Match) -> Merit:
    return POINTS[match.level], match.score


def _has_same_name(one: Signature, other: Signature) -> bool:
    return one.title.casefold() == other.title.casefold()


def _by_name(required: Signature, offered: Sequence[Signature], most: int | None) -> list[Match]:
    namesakes = [each for each in offered if _has_same_name(required, each)]
    if near := list(_fitting("near-exact", required, namesakes)):
        return [replace(each, level="exact") for each in near if _is_exact(each)] or near
    similar = [each for each in offered if are_similar(required.title, each.title)]
    respelled = [each for each in similar if bare(each.title) == bare(required.title)]
    return list(_fitting("soft", required, respelled)) or list(
        _fitting("soft", required, _likeliest(required, similar, most))
    )


def _by_types(
    required: Signature, offered: Sequence[Signature], claimed: Container[str], most: int | None
) -> list[Match]:
    """With no name to go by, every value needs a counterpart, the optional ones too.

    An operation that answers to another's name competes only if none fits more closely.
    """
    roomy = [each for each in offered if _has_room(required, each)]
    found = [
        each
        for each in _fitting("near-soft", required, _likeliest(required, roomy, most))
        if not (each.inputs.lost or each.outputs.lost)
    ]
    best = max((each.closeness for each in found), default=0)
    return [each for each in found if each.offered.name not in claimed or each.closeness >= best]


def _likeliest(required: Signature, offered: list[Signature], most: int | None) -> list[Signature]:
    if most is None or len(offered) <= most:
        return offered
    ours = {leaf.path[-1:] for leaf in (*required.inputs, *required.outputs)}

    def promise(each: Signature) -> float:
        theirs = {leaf.path[-1:] for leaf in (*each.inputs, *each.outputs)}
        return likeness(required.title, each.title) + len(ours & theirs) / (len(ours | theirs) or 1)

    return sorted(offered, key=promise, reverse=True)[:most]


def _has_room(required: Signature, offered: Signature) -> bool:
    """A quick test that spares most pairings."""
    return (
        len(required.outputs) <= len(offered.outputs)
        and len(required.inputs) <= len(offered.inputs)
        and sum(each.required for each in offered.inputs) <= len(required.inputs)
    )


def _fitting(level: Level, required: Signature, offered: list[Signature]) -> Iterator[Match]:
    for each in offered:
        inputs = pair(required.inputs, each.inputs, is_input=True)
        if inputs and (outputs := pair(required.outputs, each.outputs, is_input=False)):
            yield Match(level, required, each, inputs, outputs)


def _is_exact(match: Match) -> bool:
    """As in a programming language, the names of parameters are no part of a signature."""
    in_order = all(ours == theirs for ours, theirs in (*match.inputs.pairs, *match.outputs.pairs))
    required, offered = match.required, match.offered
    return (
        in_order
        and _types(required.inputs) == _types(offered.inputs)
        and _types(required.outputs) == _types(offered.outputs)
        and set(map(bare, required.faults)) == set(map(bare, offered.faults))
    )


def _types(leaves: Leaves) -> list[object]:
    return [(len(e.path), e.kind, e.detail, e.required, e.values, _types(e.items)) for e in leaves]
