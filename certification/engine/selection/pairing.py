"""Which values of one message can stand for which of another."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from certification.engine.selection.names import bare, likeness
from certification.engine.selection.signatures import Leaf, Names

Leaves: TypeAlias = tuple[Leaf, ...]

SAME, CONVERTED, NARROWED = 1.0, 0.8, 0.5


@dataclass(frozen=True, slots=True)
class Pairing:
    """`pairs` are indexes into `wanted`, the required message, and `offered`, the candidate's.

    The `pinned` ones of `wanted` are paired by their equal names.
    """

    wanted: Leaves
    offered: Leaves
    is_input: bool
    pairs: tuple[tuple[int, int], ...]
    pinned: frozenset[int]

    def __iter__(self) -> Iterator[tuple[Leaf, Leaf]]:
        return ((self.wanted[ours], self.offered[theirs]) for ours, theirs in self.pairs)

    @property
    def lost(self) -> list[Leaf]:
        paired = {ours for ours, _ in self.pairs}
        return [each for index, each in enumerate(self.wanted) if index not in paired]

    @property
    def closeness(self) -> float:
        """Of the types alone: 1 where they are the very same."""
        size = max(len(self.wanted), len(self.offered))
        return sum(fit(*each, self.is_input) for each in self) / size if size else 1

    @property
    def agreement(self) -> float:
        """Of the names alone."""
        size = max(len(self.wanted), len(self.offered))
        return sum(_likeness(*each) for each in self) / size if size else 1


def fit(wanted: Leaf, offered: Leaf, is_input: bool) -> float:
    """0 where the types do not fit. An input flows to the candidate, and a result from it."""
    if wanted.kind != offered.kind:
        kinds = (wanted.kind, offered.kind) if is_input else (offered.kind, wanted.kind)
        if kinds == ("integer", "number") or kinds[1] == "any":
            return CONVERTED
        # Whole numbers in may well give whole numbers out, and an untyped result anything.
        return NARROWED * (not is_input and (kinds == ("number", "integer") or kinds[0] == "any"))
    if wanted.kind == "list":
        return _fit_of_items(wanted.items, offered.items, is_input)
    if wanted.values and offered.values and set(wanted.values).isdisjoint(offered.values):
        return 0
    return SAME if (wanted.detail, wanted.values) == (offered.detail, offered.values) else CONVERTED


@lru_cache(maxsize=4_096)
def _fit_of_items(wanted: Leaves, offered: Leaves, is_input: bool) -> float:
    inner = pair(wanted, offered, is_input)
    return max(inner.closeness, NARROWED) if inner else 0


def pair(wanted: Leaves, offered: Leaves, is_input: bool) -> Pairing | None:
    """The likeliest way in which every value that must be there has its counterpart."""
    pins = _pins(wanted, offered)
    if not all(fit(wanted[ours], offered[theirs], is_input) for ours, theirs in pins.items()):
        return None
    search = _Search(wanted, offered, is_input, pins)
    if not search.succeeds():
        return None
    pairs = pins | {ours: theirs for (side, ours), (_, theirs) in search.partners.items() if side}
    if wanted and not pairs:
        return None
    return Pairing(wanted, offered, is_input, tuple(sorted(pairs.items())), frozenset(pins))


def _pins(wanted: Leaves, offered: Leaves) -> dict[int, int]:
    """By whole paths first, so that `from.city` and `to.city` stay apart."""
    pins: dict[int, int] = {}
    for start in (0, -1):
        taken = set(pins.values())
        ours = {i: _key(each, start) for i, each in enumerate(wanted) if i not in pins}
        theirs = {i: _key(each, start) for i, each in enumerate(offered) if i not in taken}
        counts = Counter(ours.values()), Counter(theirs.values())
        places = {key: index for index, key in theirs.items()}
        pins |= {i: places[key] for i, key in ours.items() if counts[0][key] == counts[1][key] == 1}
    return pins


def _key(leaf: Leaf, start: int) -> str:
    return bare("".join(leaf.path[start:]))


def _likeness(wanted: Leaf, offered: Leaf) -> float:
    return _likeness_of(wanted.path, offered.path)


@lru_cache(maxsize=1 << 16)
def _likeness_of(ours: Names, theirs: Names) -> float:
    last = likeness("".join(ours[-1:]), "".join(theirs[-1:]))
    return (last + likeness(" ".join(ours), " ".join(theirs))) / 2


Node: TypeAlias = tuple[bool, int]  # whether it is of the required message, and its index there


class _Search:
    """A bipartite matching: greedy by likeness, then mended along alternating paths."""

    def __init__(
        self, wanted: Leaves, offered: Leaves, is_input: bool, pins: dict[int, int]
    ) -> None:
        taken = set(pins.values())
        ours = [(i, each) for i, each in enumerate(wanted) if i not in pins]
        theirs = [(i, each) for i, each in enumerate(offered) if i not in taken]
        self.needed = {(True, i) for i, each in ours if each.required}
        self.needed |= {(False, i) for i, each in theirs if each.required and is_input}
        links = []
        for rank, (a, one) in enumerate(ours):
            for place, (b, other) in enumerate(theirs):
                if not (closeness := fit(one, other, is_input)):
                    continue
                alike = _likeness(one, other)
                is_needed = (True, a) in self.needed or (False, b) in self.needed
                # Optional values with unlike names are paired only where all may be renamed.
                if alike or is_needed or len(ours) == len(theirs):
                    key = (-round(alike, 1), one.required != other.required, -closeness)
                    links.append((key, abs(rank - place), (True, a), (False, b)))
        self.links = [(one, other) for *_, one, other in sorted(links)]
        self.partners: dict[Node, Node] = {}

    def succeeds(self) -> bool:
        for one, other in self.links:
            if one not in self.partners and other not in self.partners:
                self.partners |= {one: other, other: one}
        return all(
            each in self.partners or self._place(each, set()) for each in sorted(self.needed)
        )

    def _place(self, node: Node, seen: set[Node]) -> bool:
        for other in (link[node[0]] for link in self.links if node in link):
            if other in seen:
                continue
            seen.add(other)
            rival = self.partners.get(other)
            if rival and rival not in self.needed:
                del self.partners[rival]
            elif rival and not self._place(rival, seen):
                continue
            self.partners |= {node: other, other: node}
            return True
        return False
