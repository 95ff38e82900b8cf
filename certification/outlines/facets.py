"""A shape's type and limits, in plain words."""

from collections.abc import Iterator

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
)
from registry.descriptions.values.validity import written
from registry.descriptions.wording import clipped, count, series

MOST_VALUES = 40
LONGEST_PATTERN = 200
BINARY = ("base64Binary", "hexBinary")


def type_of(shape: Shape) -> str:
    match shape:
        case Many():
            return "list" if isinstance(shape.item, Many) else f"list of {type_of(shape.item)}"
        case Record():
            return shape.name or "object"
        case OneOf():
            return shape.name or "one of several"
        case Text():
            return "text" if shape.format in ("", "string") else shape.format
        case Number():
            return "whole number" if shape.fraction_digits == 0 else "number"
        case Temporal():
            return shape.kind
    return "true or false" if isinstance(shape, Flag) else "anything"


def limits_of(shape: Shape) -> list[str]:
    """Those of a list are followed by those of its items."""
    found = list(_limits(shape))
    if isinstance(shape, Many):
        found += (f"each {limit}" for limit in _limits(shape.item))
    return found


def _limits(shape: Shape) -> Iterator[str]:
    if shape.enumeration is not None:
        values = [
            "null" if each is None else written(each) or "empty" for each in shape.enumeration
        ]
        yield f"{'always' if len(values) == 1 else 'one of'} {series(values, 'or', MOST_VALUES)}"
        return
    if isinstance(shape, Text):
        unit = "byte" if shape.format in BINARY else "character"
        yield from _size(shape.min_length, shape.max_length, unit)
    if isinstance(shape, Many):
        yield from _size(shape.min_items, shape.max_items, "item")
        yield from ["no item twice"] * shape.unique
    if isinstance(shape, Number | Temporal):
        yield from _bounds(shape)
    if isinstance(shape, Number):
        yield from _digits(shape)
    if isinstance(shape, Temporal) and shape.needs_zone:
        yield "with a time zone"
    for pattern in shape.patterns if isinstance(shape, Scalar) else ():
        text = pattern.pattern
        if text.startswith("^(?:") and text.endswith(r")\Z"):
            text = text[4:-3]
        yield f"matching {clipped(text.replace(chr(92) + 'Z', '$'), LONGEST_PATTERN)}"


def _size(least: int, most: int | None, unit: str) -> Iterator[str]:
    if most is None:
        yield from [f"at least {count(least, unit)}"] if least else ()
    elif least == most:
        yield f"exactly {count(most, unit)}"
    else:
        yield f"{f'{least:,} to' if least else 'at most'} {count(most, unit)}"


def _bounds(shape: Number | Temporal) -> Iterator[str]:
    low, high = shape.minimum, shape.maximum
    if None not in (low, high) and not (shape.exclusive_minimum or shape.exclusive_maximum):
        yield f"from {written(low)} to {written(high)}"
        return
    if low is not None:
        yield f"{'above' if shape.exclusive_minimum else 'at least'} {written(low)}"
    if high is not None:
        yield f"{'below' if shape.exclusive_maximum else 'at most'} {written(high)}"


def _digits(shape: Number) -> Iterator[str]:
    if shape.total_digits:
        yield f"at most {count(shape.total_digits, 'digit')}"
    if shape.fraction_digits:
        yield f"at most {count(shape.fraction_digits, 'decimal place')}"
    if shape.multiple_of:
        yield f"a multiple of {written(shape.multiple_of)}"
