"""The ways in which a value can break one rule of its own shape."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar

from certification.engine.values.numbers import Numbers
from certification.engine.values.times import shifted
from certification.engine.values.valid import Builder, NoValue, edges, simplest
from registry.descriptions.values.shapes import (
    Flag,
    Many,
    Number,
    OneOf,
    Record,
    Scalar,
    Shape,
    Temporal,
    Text,
    Value,
    per_shape,
)
from registry.descriptions.values.validity import FORMATS, violation, written

S = TypeVar("S", bound=Shape)

LONGEST_EXCESS = 70_000
MOST_EXCESS_ITEMS = 1_001
LONGEST_STRANGER = 40
STRANGERS = ("unlisted", "a", "z", "0", "A", "!", "a!")


class Breach(NamedTuple):
    """`phrase` goes after the name of the field."""

    rule: str
    phrase: str
    value: Value


def breaches(shape: Shape, value: Value) -> Iterator[Breach]:
    """`value` is a valid one to start from."""
    if isinstance(shape, Many):
        yield from _of_many(shape, value)
    elif isinstance(shape, Record):
        yield Breach("type", "as text, not a record", "a")
    elif isinstance(shape, OneOf):
        yield Breach("type", "fitting none of its alternatives", "not this")
    else:
        yield from _of_scalar(shape)


def _relaxed(kind: type[S], shape: S, **changes: Any) -> S:
    """A plain shape with some rules changed, free of whatever a reader's subclass adds."""
    kept = {field.name: getattr(shape, field.name) for field in fields(kind)}
    kept.update(examples=(), enumeration=None, **changes)
    return kind(**kept)


@per_shape
def _of_scalar(shape: Shape) -> list[Breach]:
    found = list(_of_type(shape))
    if shape.enumeration is not None:
        found += _outside_enumeration(shape)
    elif isinstance(shape, Text):
        found += _of_text(shape)
    elif isinstance(shape, Number):
        found += [*_past_bounds(shape), *_off_grid(shape)]
    elif isinstance(shape, Temporal):
        found += _past_bounds(shape)
    if isinstance(shape, Scalar) and shape.patterns and shape.enumeration is None:
        found += _first(shape, "pattern", "not matching its pattern", patterns=())
    return [breach for breach in found if violation(shape, breach.value)]


def _first(shape: Shape, rule: str, phrase: str, **changes: Any) -> list[Breach]:
    """The first value that is valid once the rules are changed, and only then."""
    for kind in (Text, Number, Temporal):
        if isinstance(shape, kind):
            relaxed = _relaxed(kind, shape, **changes)
            strangers = []
            if isinstance(shape, Text):
                strangers = [each.ljust(shape.min_length, each[-1]) for each in STRANGERS]
            for value in [*strangers, *edges(relaxed)]:
                if shape.enumeration is None and len(written(value)) > LONGEST_STRANGER:
                    continue  # a long near miss can keep a pattern backtracking for ever
                if violation(shape, value) and not violation(relaxed, value):
                    return [Breach(rule, phrase, value)]
    return []


def _outside_enumeration(shape: Shape) -> list[Breach]:
    return _first(shape, "enumeration", "outside its listed values")


def _of_type(shape: Shape) -> Iterator[Breach]:
    if isinstance(shape, Number):
        yield Breach("type", "as text, not a number", "abc")
    elif isinstance(shape, Flag):
        yield Breach("type", "neither true nor false", "maybe")
    elif isinstance(shape, Temporal):
        yield Breach("type", f"as text that is no {shape.kind}", "abc")
        if shape.kind in ("date", "dateTime"):
            day = "2030-02-30" + "T12:00:00Z" * (shape.kind == "dateTime")
            yield Breach("calendar", "on a day that does not exist", day)
    elif isinstance(shape, Text):
        yield Breach("structure", "as a record, not text", {"a": "a"})


def _of_text(shape: Text) -> Iterator[Breach]:
    low, high = shape.min_length, shape.max_length
    for rule, phrase, length in (
        (
            "max_length",
            f"longer than its maximum length of {high}",
            -1 if high is None else high + 1,
        ),
        ("min_length", f"shorter than its minimum length of {low}", low - 1),
    ):
        if 0 <= length <= LONGEST_EXCESS:
            with suppress(NoValue):
                exact = _relaxed(Text, shape, min_length=length, max_length=length)
                yield Breach(rule, phrase, simplest(exact))
    if shape.format in FORMATS:
        yield Breach("format", f"not a valid {shape.format}", "not valid!".ljust(low, "!")[:high])


def _past_bounds(shape: Number | Temporal) -> Iterator[Breach]:
    for rule, bound, exclusive, outward in (
        ("maximum", shape.maximum, shape.exclusive_maximum, 1),
        ("minimum", shape.minimum, shape.exclusive_minimum, -1),
    ):
        if bound is None:
            continue
        side = "at its exclusive" if exclusive else "above its" if outward > 0 else "below its"
        value = _beyond(shape, outward, exclusive)
        if value is not None:
            yield Breach(rule, f"{side} {rule} of {written(bound)}", value)


def _beyond(shape: Number | Temporal, outward: int, exclusive: bool) -> Value:
    if isinstance(shape, Temporal):
        bound = shape.maximum if outward > 0 else shape.minimum
        return bound and shifted(bound, 0 if exclusive else outward)
    numbers = Numbers(_relaxed(Number, shape, total_digits=None))
    end = numbers.grid.high if outward > 0 else numbers.grid.low
    if end is None:
        return None
    # One step past a large bound would be rounded back onto it.
    return numbers.at(end + outward * (max(abs(end) // 10_000, 1) if shape.floating else 1))


def _off_grid(shape: Number) -> Iterator[Breach]:
    places, digits, step = shape.fraction_digits, shape.total_digits, shape.multiple_of
    if places is not None:
        phrase = f"with more than {places} fraction digits" if places else "with a fraction"
        nudge = Decimal(5).scaleb(-places - 1)
        yield from _nudged(shape, "fraction_digits", phrase, nudge)
    if step:
        nudge = Decimal(1) if places == 0 else step / 2
        yield from _nudged(shape, "multiple_of", f"not a multiple of {written(step)}", nudge)
    if digits is not None:
        for value in (10**digits, -(10**digits)):
            if not violation(_relaxed(Number, shape, total_digits=None), value):
                yield Breach("total_digits", f"with more than {digits} digits", value)
                return


def _nudged(shape: Number, rule: str, phrase: str, nudge: Decimal) -> Iterator[Breach]:
    relaxed = _relaxed(Number, shape, **{rule: None})
    for value in (edge + each for edge in edges(shape) for each in (nudge, -nudge)):
        if violation(shape, value) and not violation(relaxed, value):
            yield Breach(rule, phrase, int(value) if value == int(value) else value)
            return


def _of_many(shape: Many, items: list[Value]) -> Iterator[Breach]:
    low, high = shape.min_items, shape.max_items
    if low:
        yield Breach("min_items", f"with fewer items than its minimum of {low}", items[: low - 1])
    if high is not None and high < MOST_EXCESS_ITEMS:
        with suppress(NoValue):
            excess = Builder().items(shape, high + 1, items)
            yield Breach("max_items", f"with more items than its maximum of {high}", excess)
    if shape.unique and items and (high is None or high > 1):
        yield Breach("unique", "with the same item twice", [items[0], *(items[:-1] or items)])
