"""The ways to place the values of a message that no name pins."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product
from math import prod

from certification.engine.selection.pairing import Pairing, fit, pair

MOST_PLACINGS = 4_096  # to sift; beyond that only one value at a time takes another place

Places = dict[int, int]  # from the required message to the candidate's


def orders_of(pairing: Pairing) -> Iterator[Pairing]:
    """This one, then those with one change, then all others. A spare value may take a part."""
    given, options = dict(pairing.pairs), _options(pairing)
    needed = {at for at in given.values() if pairing.is_input and pairing.offered[at].required}
    seen: set[tuple[int, ...]] = set()
    for places in chain([given], _changes(given, options), _placings(options)):
        taken = tuple(places.values())
        if taken not in seen and len(set(taken)) == len(taken) and needed.issubset(taken):
            seen.add(taken)
            yield replace(pairing, pairs=tuple(places.items()))


def are_all_within(pairing: Pairing, most: int) -> bool:
    """Whether the first `most` orders are all that there are. Those in a list are never tried."""
    lists = (pair(ours.items, theirs.items, pairing.is_input) for ours, theirs in pairing)
    return (
        _are_few(_options(pairing))
        and not any(True for _ in islice(orders_of(pairing), most, most + 1))
        and all(are_all_within(each, 1) for each in lists if each and each.pairs)
    )


def _options(pairing: Pairing) -> dict[int, list[int]]:
    pinned = {theirs for ours, theirs in pairing.pairs if ours in pairing.pinned}
    free = [(at, each) for at, each in enumerate(pairing.offered) if at not in pinned]
    return {
        ours: [theirs]
        if ours in pairing.pinned
        else [at for at, each in free if fit(pairing.wanted[ours], each, pairing.is_input)]
        for ours, theirs in pairing.pairs
    }


def _changes(given: Places, options: dict[int, list[int]]) -> Iterator[Places]:
    holders = {theirs: ours for ours, theirs in given.items()}
    for ours, places in options.items():
        for place in places:
            if place not in holders:
                yield given | {ours: place}
            elif given[ours] in options[holders[place]]:
                yield given | {ours: place, holders[place]: given[ours]}


def _placings(options: dict[int, list[int]]) -> Iterator[Places]:
    for places in product(*options.values()) if _are_few(options) else ():
        yield dict(zip(options, places, strict=True))


def _are_few(options: dict[int, list[int]]) -> bool:
    return prod(map(len, options.values())) <= MOST_PLACINGS
