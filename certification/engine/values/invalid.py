"""Messages that break exactly one rule, at one path."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from random import Random

from certification.engine.values.breaches import breaches
from certification.engine.values.valid import Builder, NoValue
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

MOST_SPOTS = 300
UNKNOWN_FIELD = "unexpectedField"
# Every field meets the rules of one tier before any field meets those of the next.
TIERS = (
    {"maximum", "minimum", "enumeration", "max_length", "min_length", "pattern", "required"},
    {"type", "max_items", "min_items", "fraction_digits", "total_digits", "multiple_of"},
    {"calendar", "format", "unique", "choice", "unknown"},
    {"null", "structure"},
)


@dataclass(frozen=True, slots=True)
class Broken:
    inputs: Fields
    path: str
    rule: str
    phrase: str


@dataclass(frozen=True, slots=True)
class Spot:
    """A valid value somewhere in a message. `put` gives the message with another in its place."""

    shape: Shape
    value: Value
    path: str
    put: Callable[[Value], Fields]


def broken(record: Record, inputs: Fields, random: Random) -> Iterator[Broken]:
    """Variations on valid `inputs`, the most telling first. They share its unchanged parts."""
    builder = Builder(random)
    spots = list(islice(_spots(Spot(record, inputs, "", dict), builder), MOST_SPOTS))
    later: list[list[Broken]] = [[] for _ in TIERS]
    for spot in spots:
        for each in _broken_at(spot, builder):
            tier = next(index for index, rules in enumerate(TIERS) if each.rule in rules)
            if tier:
                later[tier].append(each)
            elif violation(record, each.inputs):
                yield each
    # Another alternative may admit what one of them forbids.
    yield from (each for tier in later for each in tier if violation(record, each.inputs))


def _spots(root: Spot, builder: Builder) -> Iterator[Spot]:
    """Breadth first. What a named type holds is broken in the first place where it stands."""
    queue = deque([root])
    entered: set[Shape] = set()
    while queue:
        spot = queue.popleft()
        if isinstance(spot.shape, Record | OneOf) and spot.shape in entered:
            continue
        entered.add(spot.shape)
        yield spot
        queue.extend(islice(_children(spot, builder), max(MOST_SPOTS - len(queue), 0)))


def _children(spot: Spot, builder: Builder) -> Iterator[Spot]:
    shape, value = spot.shape, spot.value
    if isinstance(shape, Record) and isinstance(value, dict):
        for name, field in shape.fields.items():
            with suppress(NoValue):
                whole = value
                if value.get(name) is None:
                    whole = builder.with_room(shape.content, field, value)
                    whole = {**whole, name: builder.simplest(field.shape)}
                put = partial(_put_field, spot, whole, name)
                yield Spot(field.shape, whole[name], _below(spot, name), put)
    elif isinstance(shape, Many) and isinstance(value, list) and shape.max_items != 0:
        with suppress(NoValue):
            first, *rest = value or builder.items(shape, 1)
            yield Spot(shape.item, first, f"{spot.path}[0]", lambda new: spot.put([new, *rest]))
    elif isinstance(shape, OneOf):
        for each in shape.alternatives:
            with suppress(NoValue):
                own = builder.simplest(each) if violation(each, value) else value
                yield Spot(each, own, spot.path, spot.put)


def _put_field(spot: Spot, fields: Fields, name: str, value: Value) -> Fields:
    return spot.put({**fields, name: value})


def _below(spot: Spot, name: str) -> str:
    return f"{spot.path}.{name}" if spot.path else name


def _broken_at(spot: Spot, builder: Builder) -> Iterator[Broken]:
    if isinstance(spot.shape, Record) and isinstance(spot.value, dict):
        yield from _broken_fields(spot, spot.shape, builder)
    if spot.path and (isinstance(spot.value, list) or not isinstance(spot.shape, Many)):
        for rule, phrase, value in breaches(spot.shape, spot.value):
            yield Broken(spot.put(value), spot.path, rule, f"{spot.path} {phrase}")


def _broken_fields(spot: Spot, record: Record, builder: Builder) -> Iterator[Broken]:
    def changed(fields: Fields, name: str, rule: str, phrase: str) -> Broken:
        path = _below(spot, name)
        return Broken(spot.put(fields), path, rule, f"{path} {phrase}")

    given: Fields = spot.value
    for name, field in record.fields.items():
        if name in given and field.required:
            rest = {key: value for key, value in given.items() if key != name}
            yield changed(rest, name, "required", "missing, though it is required")
        if name in given and not field.nullable:
            yield changed({**given, name: None}, name, "null", "null, though it may not be")
    for chosen, rival in _rivals(record.content, given):
        with suppress(NoValue):
            phrase = f"together with {chosen}, though only one may be given"
            yield changed(given | builder.present(rival), rival.name, "choice", phrase)
    if not record.open and UNKNOWN_FIELD not in record.fields:
        phrase = "added, which the schema does not have"
        yield changed({**given, UNKNOWN_FIELD: "a"}, UNKNOWN_FIELD, "unknown", phrase)


def _rivals(group: Group, given: Fields) -> Iterator[tuple[str, Field]]:
    """For each choice that was made, its field and one that it excludes."""
    if group.kind == "choice":
        chosen = (field.name for field in group if field.name in given)
        others = (m for m in group.members if isinstance(m, Field) and m.name not in given)
        yield from islice(zip(chosen, others, strict=False), 1)
    for member in group.members:
        if isinstance(member, Group):
            yield from _rivals(member, given)
