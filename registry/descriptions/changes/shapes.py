"""How two shapes differ, and whether the new one admits fewer values, more, or both."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from registry.descriptions.changes.model import paired
from registry.descriptions.values.shapes import (
    Anything,
    Field,
    Flag,
    Group,
    Many,
    Number,
    OneOf,
    Record,
    Scalar,
    Shape,
    Temporal,
    Text,
)
from registry.descriptions.values.validity import written
from registry.descriptions.wording import series

# Each with the way in which it moves to admit less: up, down, or by any change at all.
LIMITS = {
    **dict.fromkeys(("min_length", "min_items", "minimum"), 1),
    **dict.fromkeys(("exclusive_minimum", "exclusive_maximum", "unique", "needs_zone"), 1),
    **dict.fromkeys(("max_length", "max_items", "maximum", "fraction_digits", "total_digits"), -1),
    **dict.fromkeys(("format", "multiple_of"), 0),
}
KINDS = {
    Text: "text",
    Number: "a number",
    Flag: "true or false",
    Many: "a list",
    Record: "a record",
    OneOf: "a choice",
}
Pair = tuple[str, Shape, Shape]


@dataclass(frozen=True)
class Difference:
    """`drops` says that a field is gone, which hurts its senders and its readers alike."""

    path: str
    text: str
    narrows: bool = False
    widens: bool = False
    drops: bool = False


def differences(old: Shape, new: Shape) -> Iterator[Difference]:
    """A type that a message holds many times is told once, where it comes first."""
    waiting: deque[Pair] = deque([("", old, new)])
    seen: set[tuple[Shape, Shape]] = set()
    while waiting:
        path, old, new = waiting.popleft()
        if (old, new) not in seen:
            seen |= set() if isinstance(old, Scalar) else {(old, new)}
            for each in _compare(path, old, new):
                if isinstance(each, Difference):
                    yield each
                else:
                    waiting.append(each)


def _compare(path: str, old: Shape, new: Shape) -> Iterator[Difference | Pair]:
    if _kind(old) != _kind(new):
        is_narrowed = not isinstance(new, Anything)
        is_widened = not isinstance(old, Anything)
        yield Difference(path, f"was {_kind(old)}, is {_kind(new)}", is_narrowed, is_widened)
        return
    yield from _values(path, old, new)
    yield from _limits(path, old, new)
    match old, new:
        case Many(), Many():
            yield f"{path}[]", old.item, new.item
        case Record(), Record():
            yield from _fields(path, old, new)
        case OneOf(), OneOf():
            yield from _alternatives(path, old, new)
        case Scalar(), Scalar():
            before, after = ({each.pattern for each in shape.patterns} for shape in (old, new))
            if before != after:
                yield Difference(
                    path, "has another pattern", bool(after - before), bool(before - after)
                )


def _kind(shape: Shape) -> str:
    if isinstance(shape, Temporal):
        return f"a {shape.kind}"
    return next((name for kind, name in KINDS.items() if isinstance(shape, kind)), "anything")


def _values(path: str, old: Shape, new: Shape) -> Iterator[Difference]:
    before, after = (
        None
        if each.enumeration is None
        else ["null" if v is None else written(v) for v in each.enumeration]
        for each in (old, new)
    )
    if before is None or after is None:
        if before != after:
            text = "takes any value" if after is None else f"takes only {series(after)}"
            yield Difference(path, text, narrows=before is None, widens=after is None)
        return
    if lost := sorted(set(before) - set(after)):
        yield Difference(path, f"no longer takes {series(lost, 'or')}", narrows=True)
    if gained := sorted(set(after) - set(before)):
        yield Difference(path, f"also takes {series(gained)}", widens=True)


def _limits(path: str, old: Shape, new: Shape) -> Iterator[Difference]:
    for name, way in LIMITS.items():
        before, after = _limit(old, name), _limit(new, name)
        if before != after:
            text = f"{name.replace('_', ' ')} was {_shown(before)}, is {_shown(after)}"
            if None in (before, after) or not way:
                yield Difference(path, text, after is not None, before is not None)
            else:
                is_tighter = (after > before) == (way > 0)
                yield Difference(path, text, is_tighter, not is_tighter)


def _limit(shape: Shape, name: str) -> Any:
    value = getattr(shape, name, None)
    return None if value in ("", "string") else value


def _shown(limit: Any) -> str:
    return "not set" if limit is None else written(limit)


def _fields(path: str, old: Record, new: Record) -> Iterator[Difference | Pair]:
    needed_before, needed = _required(old.content), _required(new.content)
    for name, before, after in paired(old.fields, new.fields):
        place = f"{path}.{name}".lstrip(".")
        if not after:
            yield Difference(place, "is gone", drops=True)
        elif not before:
            text = f"is new, and {'required' if name in needed else 'optional'}"
            yield Difference(place, text, narrows=name in needed)
        else:
            yield from _field(place, before, after, name in needed_before, name in needed)
    if old.open != new.open:
        text = f"{'now' if new.open else 'no longer'} admits other fields"
        yield Difference(path, text, narrows=old.open)
    if _order(old, new) != _order(new, old):
        yield Difference(path, "has its elements in another order", True, True)


def _field(
    path: str, old: Field, new: Field, was_required: bool, is_required: bool
) -> Iterator[Difference | Pair]:
    if was_required != is_required:
        text = f"is now {'required' if is_required else 'optional'}"
        yield Difference(path, text, is_required, was_required)
    if old.nullable != new.nullable:
        text = f"may {'now' if new.nullable else 'no longer'} be null"
        yield Difference(path, text, old.nullable, new.nullable)
    if (tag := getattr(new, "tag", "")) != getattr(old, "tag", ""):
        yield Difference(path, f"is now written as {tag}", True, True)
    yield path, old.shape, new.shape


def _required(group: Group) -> set[str]:
    if not group.required or (group.kind == "choice" and len(group.members) > 1):
        return set()
    own = {each.name for each in group.members if isinstance(each, Field) and each.required}
    return own.union(*(_required(each) for each in group.members if isinstance(each, Group)))


def _order(record: Record, other: Record) -> list[str]:
    """Of the XML elements that both have. JSON has no order."""
    elements = (each for each in record.content if getattr(each, "role", "") == "element")
    return [each.name for each in elements if each.name in other.fields]


def _alternatives(path: str, old: OneOf, new: OneOf) -> Iterator[Difference | Pair]:
    for name, before, after in paired(_by_name(old), _by_name(new)):
        if before and after:
            yield path, before, after
        else:
            text = f"may {'now' if after else 'no longer'} be {name}"
            yield Difference(path, text, not after, not before)


def _by_name(choice: OneOf) -> dict[str, Shape]:
    found: dict[str, Shape] = {}
    for each in choice.alternatives:
        name = each.name or _kind(each)
        found[f"{name} ({len(found) + 1})" if name in found else name] = each
    return found
