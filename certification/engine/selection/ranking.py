"""Ranks many stored interfaces against a required one, without reading their files.

A digest is one short text of features. All digests are scored by the rare features that they
share with the required interface, and only the best are matched operation by operation.
"""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import log
from typing import Generic, TypeVar
from zlib import crc32

from certification.engine.selection.matching import POINTS, Level, match_interfaces
from certification.engine.selection.names import bare, content, synonyms
from certification.engine.selection.pairing import Leaves
from certification.engine.selection.signatures import Signature, restored

Key = TypeVar("Key")

WEIGHTS = {"n": 3.0, "t": 2.0, "w": 1.0, "p": 0.5}  # name, types, word of a name, parameter
SYNONYM_WEIGHT = 0.3
MOST_FEATURES = 400
MOST_COMPARED = 3  # of one service's operations, with one required operation
SPARE = 10  # how many more are matched than are asked for


@dataclass(frozen=True, slots=True)
class Ranked(Generic[Key]):
    """`score` runs from 0 to 1. An operation with no match has None in both maps."""

    key: Key
    score: float
    is_complete: bool
    levels: dict[str, Level | None]
    likeliest: dict[str, str | None]


def digest_of(signatures: Sequence[Signature]) -> str:
    """At most 2,800 characters of ASCII."""
    features = sorted(set(_features(signatures)), key=lambda each: (-WEIGHTS[each[0]], each))
    return " ".join(features[:MOST_FEATURES])


def rank(
    required: Sequence[Signature],
    digests: Iterable[tuple[Key, str]],
    load: Callable[[list[Key]], Mapping[Key, str]],
    most: int = 20,
) -> list[Ranked[Key]]:
    """The best first. `load` is called once, for the `stored` signatures of a few keys."""
    weights = _weights(required)
    wanted = frozenset(weights)
    shared = [(key, tuple(wanted.intersection(digest.split()))) for key, digest in digests]
    counts = Counter(chain.from_iterable(features for _, features in shared))
    worth = {each: weights[each] * log(1 + len(shared) / n) for each, n in counts.items()}
    best = heapq.nlargest(most + SPARE, shared, key=lambda e: sum(map(worth.__getitem__, e[1])))
    stored = load([key for key, _ in best])
    found = [_ranked(key, required, restored(stored[key])) for key, _ in best if key in stored]
    found.sort(key=lambda each: (not each.is_complete, -each.score))
    return [each for each in found if each.score][:most]


def _ranked(key: Key, required: Sequence[Signature], offered: list[Signature]) -> Ranked[Key]:
    matches = match_interfaces(required, offered, MOST_COMPARED)
    points = sum(POINTS[each[0].level] + each[0].score for each in matches.values() if each)
    return Ranked(
        key,
        round(points / (POINTS["exact"] + 1) / max(len(required), 1), 4),
        all(matches.values()),
        {name: each[0].level if each else None for name, each in matches.items()},
        {name: each[0].offered.name if each else None for name, each in matches.items()},
    )


def _weights(required: Sequence[Signature]) -> dict[str, float]:
    related = {s for each in required for word in content(each.title) for s in synonyms(word)}
    weights = {_feature("w", each): SYNONYM_WEIGHT for each in related}
    return weights | {each: WEIGHTS[each[0]] for each in _features(required)}


def _features(signatures: Sequence[Signature]) -> Iterator[str]:
    for each in signatures:
        yield _feature("n", bare(each.title))
        yield _feature("t", f"{_kinds(each.inputs)}>{_kinds(each.outputs)}")
        yield from (_feature("w", word) for word in content(each.title))
        leaves = (*each.inputs, *each.outputs)
        yield from (_feature("p", bare(leaf.path[-1])) for leaf in leaves if leaf.path)


def _kinds(leaves: Leaves) -> str:
    return " ".join(sorted(each.kind.replace("integer", "number") for each in leaves))


def _feature(kind: str, text: str) -> str:
    """Hashed, so that no name can make a digest long."""
    return f"{kind}{crc32(text.encode(errors='replace')) >> 12:05x}"
