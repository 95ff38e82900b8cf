"""Category partition: few valid messages that between them take every option of a record.

A site is one place in a message, named by the way down to it. A plan takes an option at some
sites and leaves the rest at their simplest. Plans that agree wherever they meet share a message.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, islice
from random import Random
from typing import TypeAlias

from certification.engine.values.source import NoValue
from certification.engine.values.valid import Builder, counts_of, simplest, source_of
from registry.descriptions.values.shapes import (
    Field,
    Fields,
    Group,
    Many,
    OneOf,
    Record,
    Shape,
    Value,
)
from registry.descriptions.values.validity import violation

Node: TypeAlias = Field | Group | Shape
Site: TypeAlias = tuple[int, ...]
Plan: TypeAlias = dict[Site, int]

PRESENT, ABSENT, NIL = 0, -1, -2  # other options are indexes, or numbers of items
MOST_GOALS = 4_000
MOST_PAIRED = 120
SITES_IN_MESSAGE = 300


@dataclass(frozen=True, slots=True)
class Goal:
    """One option at one site, with the options that lead there."""

    plan: Plan
    adds_a_part: bool


def partitions(record: Record, random: Random) -> Iterator[Fields]:
    """The most valuable first, without repeats. Raises `NoValue` if the record has no value."""
    seen = set()
    for fields in chain([simplest(record)], Builder().examples(record), _planned(record, random)):
        if (key := repr(fields)) not in seen:
            seen.add(key)
            yield fields


def _planned(record: Record, random: Random) -> Iterator[Fields]:
    goals = list(islice(_goals(record), MOST_GOALS))
    singles = [goal.plan for goal in goals]
    fullest = islice(_packed(goal.plan for goal in goals if goal.adds_a_part), 1)
    for batch in chain(fullest, _packed(singles)):
        yield from _built(record, batch, random)
    for batch in _packed(_pairs(singles[:MOST_PAIRED], random)):
        yield from islice(_built(record, batch, random), 2)


def _built(record: Record, plans: list[Plan], random: Random) -> Iterator[Fields]:
    """One message for all the plans; where that cannot be valid, one for each half."""
    try:
        fields = _Follower(plans, random).value(record, ())
        if not violation(record, fields):
            yield fields
            return
    except NoValue:
        pass
    if half := len(plans) // 2:
        yield from _built(record, plans[:half], random)
        yield from _built(record, plans[half:], random)


def _goals(record: Record) -> Iterator[Goal]:
    """Breadth first. What a named type holds is tried in the first place where it stands."""
    queue: deque[tuple[Node, Site, Plan]] = deque([(record, (), {})])
    entered: set[Node] = set()
    while queue:
        node, site, way = queue.popleft()
        if isinstance(node, Record | OneOf) and node in entered:
            continue
        entered.add(node)
        options = _options(node)
        for option, children in options:
            plan = {**way, site: option}
            if len(options) > 1:
                yield Goal(plan, isinstance(node, Field | Group) and option >= PRESENT)
            queue.extend((child, (*site, index), plan) for index, child in children)


def _options(node: Node) -> list[tuple[int, list[tuple[int, Node]]]]:
    """Each option at a node, with the children that it opens."""
    options: list[tuple[int, list[tuple[int, Node]]]] = []
    if isinstance(node, Field):
        options = [(PRESENT, [(0, node.shape)]), *([(NIL, [])] if node.nullable else [])]
    elif isinstance(node, Group) and node.kind == "all":
        options = [(PRESENT, list(enumerate(node.members)))]
    elif isinstance(node, Group):
        options = [(index, [(index, each)]) for index, each in enumerate(node.members)]
    elif source := source_of(node):
        options = [(index, []) for index in range(len(source.edges))]
    elif isinstance(node, Record):
        options = [(PRESENT, [(0, node.content)])]
    elif isinstance(node, OneOf):
        options = [(index, [(index, each)]) for index, each in enumerate(node.alternatives)]
    elif isinstance(node, Many):
        first, *others = counts_of(node)
        options = [(first, [(0, node.item)] if first else []), *((n, []) for n in others)]
    if isinstance(node, Field | Group) and not node.required:
        options.append((ABSENT, []))
    return options


def _agree(one: Plan, other: Plan) -> bool:
    return all(one.get(site, option) == option for site, option in other.items())


def _packed(plans: Iterable[Plan]) -> Iterator[list[Plan]]:
    waiting = list(plans)
    while waiting:
        merged: Plan = {}
        batch: list[Plan] = []
        later: list[Plan] = []
        for plan in waiting:
            if len(merged) < SITES_IN_MESSAGE and _agree(merged, plan):
                merged.update(plan)
                batch.append(plan)
            else:
                later.append(plan)
        yield batch
        waiting = later


def _pairs(plans: list[Plan], random: Random) -> Iterator[Plan]:
    pairs = [one | other for one, other in combinations(plans, 2) if _agree(one, other)]
    random.shuffle(pairs)
    yield from pairs


class _Follower:
    def __init__(self, plans: list[Plan], random: Random) -> None:
        self.plan = {site: option for plan in plans for site, option in plan.items()}
        self.builder = Builder(random)

    def value(self, shape: Shape, site: Site) -> Value:
        option = self.plan.get(site)
        if option is None:
            return self.builder.simplest(shape)
        if source := source_of(shape):
            return self.builder.scalar(source, source.edges[option])
        if isinstance(shape, Many):
            first = [self.value(shape.item, (*site, 0))] if option else []
            return self.builder.items(shape, option, first)
        if isinstance(shape, OneOf):
            return self.value(shape.alternatives[option], (*site, option))
        assert isinstance(shape, Record)
        return self.member(shape.content, (*site, 0))

    def member(self, member: Field | Group, site: Site) -> Fields:
        option = self.plan.get(site)
        if option is None:
            return self.builder.least(member)
        if option == ABSENT:
            return {}
        if isinstance(member, Field):
            return {member.name: None if option == NIL else self.value(member.shape, (*site, 0))}
        fields: Fields = {}
        for index, each in enumerate(member.members):
            if member.kind == "all" or index == option:
                fields.update(self.member(each, (*site, index)))
        return fields
