"""Whether a value fits a shape, and how it is written so that it does."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from registry.descriptions.values.moments import Moment
from registry.descriptions.values.searching import finds
from registry.descriptions.values.shapes import (
    Field,
    Fields,
    Flag,
    Group,
    Many,
    Number,
    OneOf,
    Particular,
    Record,
    Scalar,
    Shape,
    Temporal,
    Text,
    Value,
    names_in,
)
from registry.descriptions.values.spellings import spellings

ZONE = re.compile(r"(Z|[-+]\d\d:\d\d)$")
NC_NAME = r"[^\W\d][\w.\-]*"
FORMATS = {
    name: re.compile(pattern)
    for name, pattern in {
        "base64Binary": r"\s*(([A-Za-z0-9+/]\s*){4})*(([A-Za-z0-9+/]\s*){2}[A-Za-z0-9+/=]=\s*)?",
        "hexBinary": r"([0-9A-Fa-f]{2})*",
        "language": r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*",
        "Name": r"([^\W\d]|:)[\w.:\-]*",
        "NMTOKEN": r"[\w.:\-]+",
        "QName": rf"(\{{[^}}]*\}}|{NC_NAME}:)?{NC_NAME}",
        **dict.fromkeys(("NCName", "ID", "IDREF", "ENTITY"), NC_NAME),
        "uuid": r"[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}",
        "email": r".+@[^@\s]+",
        "uri": r"[A-Za-z][A-Za-z0-9+.\-]*:\S*",
        "ipv4": r"[0-9]{1,3}(\.[0-9]{1,3}){3}",
        "ipv6": r"[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,8}",
    }.items()
}


def written(value: Value) -> str:
    """The text form of a scalar."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, Decimal):
        return format(value, "f").replace("Infinity", "INF")
    return "" if value is None else str(value)


def spelled(shape: Shape, value: Value) -> str:
    """The text form of a scalar, in a spelling that the shape's patterns admit if there is one."""
    if isinstance(shape, OneOf):
        shape = next((each for each in shape.alternatives if not _violation(each, value)), shape)
    text = written(value)
    if isinstance(shape, Scalar) and shape.respelled and not _matches(shape, text):
        return next((each for each in spellings(shape, value) if _matches(shape, each)), text)
    return text


def violation(shape: Shape, value: Value) -> str:
    """The first rule that the value breaks, as in "items[0].amount is above ...", or nothing."""
    found = _violation(shape, value)
    return f"the value{found}" if found.startswith(" ") else found.removeprefix(".")


def length_of(shape: Text, text: str) -> int:
    if shape.format == "hexBinary":
        return len(text) // 2
    if shape.format == "base64Binary":
        return len("".join(text.split()).rstrip("=")) * 3 // 4
    return len(text)


def _violation(shape: Shape, value: Value) -> str:
    """Starts with the path below this shape, so that only a failure pays for building one."""
    kind: type = type(shape)
    found = _check_for(kind)(shape, value)
    if found:
        return found
    if shape.enumeration is not None and not _is_among(value, shape.enumeration):
        return " is not one of the listed values"
    if isinstance(shape, Scalar) and shape.patterns and not _matches(shape, spelled(shape, value)):
        return " does not match its pattern"
    if isinstance(shape, Particular) and shape.admits and not shape.admits(value):
        return " breaks a rule of its schema"
    return ""


def _matches(shape: Scalar, text: str) -> bool:
    return all(finds(pattern, text) for pattern in shape.patterns)


def _is_among(value: Value, values: tuple[Value, ...]) -> bool:
    # Python takes True for 1.
    return value in values and isinstance(value, bool) == isinstance(
        values[values.index(value)], bool
    )


def _text(shape: Text, value: Value) -> str:
    if not isinstance(value, str):
        return " is not text"
    if shape.format in FORMATS and not FORMATS[shape.format].fullmatch(value):
        return f" is not a valid {shape.format}"
    length = length_of(shape, value)
    if length < shape.min_length:
        return f" is shorter than its minimum length of {shape.min_length}"
    if shape.max_length is not None and length > shape.max_length:
        return f" is longer than its maximum length of {shape.max_length}"
    return ""


def _number(shape: Number, value: Value) -> str:
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return " is not a number"
    if isinstance(value, Decimal) and not value.is_finite():
        unbounded = shape.minimum is None and shape.maximum is None
        return "" if shape.floating and unbounded else " is not a finite number"
    if shape.multiple_of and Fraction(value) % Fraction(shape.multiple_of):
        return f" is not a multiple of {written(shape.multiple_of)}"
    return _bounds(shape, value) or _digits(shape, value)


def _digits(shape: Number, value: int | Decimal) -> str:
    if shape.total_digits is None and (shape.fraction_digits is None or isinstance(value, int)):
        return ""
    whole, _, fraction = written(value).lstrip("-0").partition(".")
    places = len(fraction.rstrip("0"))
    if shape.fraction_digits is not None and places > shape.fraction_digits:
        most = shape.fraction_digits
        return f" has more than {most} fraction digits" if most else " is not a whole number"
    if shape.total_digits is not None and len(whole) + places > shape.total_digits:
        return f" has more than {shape.total_digits} digits"
    return ""


def _temporal(shape: Temporal, value: Value) -> str:
    if not isinstance(value, Moment) or value.kind != shape.kind:
        return f" is not a {shape.kind}"
    if shape.needs_zone and not ZONE.search(value.text):
        return " has no time zone"
    return _bounds(shape, value)


def _bounds(shape: Number | Temporal, value: Value) -> str:
    low, high = shape.minimum, shape.maximum
    if low is not None and (value <= low if shape.exclusive_minimum else value < low):
        side = "not above" if shape.exclusive_minimum else "below its minimum of"
        return f" is {side} {written(low)}"
    if high is not None and (value >= high if shape.exclusive_maximum else value > high):
        side = "not below" if shape.exclusive_maximum else "above its maximum of"
        return f" is {side} {written(high)}"
    return ""


def _flag(shape: Flag, value: Value) -> str:
    return "" if isinstance(value, bool) else " is neither true nor false"


def _many(shape: Many, value: Value) -> str:
    if not isinstance(value, list):
        return " is not a list"
    if len(value) < shape.min_items:
        return f" has fewer items than its minimum of {shape.min_items}"
    if shape.max_items is not None and len(value) > shape.max_items:
        return f" has more items than its maximum of {shape.max_items}"
    for index, item in enumerate(value):
        # Whether an item may be nil is for the binding's validator to say.
        if item is not None and (found := _violation(shape.item, item)):
            return f"[{index}]{found}"
        if shape.unique and value.index(item) < index:
            return " holds the same item twice"
    return ""


def _one_of(shape: OneOf, value: Value) -> str:
    fitting = (each for each in shape.alternatives if not _violation(each, value))
    if next(fitting, None) is None:
        return " fits none of its alternatives"
    return " fits more than one alternative" if shape.exclusive and next(fitting, None) else ""


def _record(shape: Record, value: Value) -> str:
    if not isinstance(value, dict):
        return " is not a record"
    fields = shape.fields
    for name, item in value.items():
        if name not in fields:
            if not shape.open:
                return f".{name} is not a known field"
        # Each branch of a choice may have its own field of this name.
        elif (found := _field(fields[name], item)) and all(
            _field(each, item) for each in shape.content if each.name == name
        ):
            return f".{name}{found}"
    return _presence(shape.content, value)


def _field(field: Field, value: Value) -> str:
    if value is None:
        return "" if field.nullable else " may not be null"
    return _violation(field.shape, value)


def _presence(member: Field | Group, value: Fields) -> str:
    if isinstance(member, Field):
        return f".{member.name} is missing" if member.required and member.name not in value else ""
    if not member.required and names_in(member).isdisjoint(value):
        return ""
    if member.kind == "choice":
        return _choice(member, value)
    for each in member.members:
        if found := _presence(each, value):
            return found
    return ""


def _choice(group: Group, value: Fields) -> str:
    given = names_in(group).intersection(value)
    for member in group.members:
        names = {member.name} if isinstance(member, Field) else names_in(member)
        if given <= names and not _presence(member, value):
            return ""
    choices = ", ".join(field.name for field in group)
    return f" needs exactly one of {choices}" if choices else ""


CHECKS: dict[type, Callable[[Any, Value], str]] = {
    Text: _text,
    Number: _number,
    Temporal: _temporal,
    Flag: _flag,
    Many: _many,
    OneOf: _one_of,
    Record: _record,
    Shape: lambda shape, value: "",
}


@cache
def _check_for(kind: type) -> Callable[[Any, Value], str]:
    return next(CHECKS[base] for base in kind.__mro__ if base in CHECKS)
