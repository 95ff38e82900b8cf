"""Turns the text of a simple type into its value. Text that is no such value stays text."""

import re
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from functools import partial

from registry.descriptions.values.conversion import FLAGS
from registry.descriptions.values.moments import Moment, MomentKind
from registry.descriptions.values.shapes import (
    Flag,
    Many,
    Number,
    OneOf,
    Shape,
    Temporal,
    Text,
    Value,
)
from registry.descriptions.values.validity import violation

Parser = Callable[[str], Value]

BLANKS = " \t\r\n"
RUN_OF_BLANKS = re.compile(f"[{BLANKS}]+")
TO_SPACES = str.maketrans("\t\r\n", "   ")


def parser_of(shape: Shape) -> Parser:
    match shape:
        case Text(format="normalizedString"):
            return lambda text: text.translate(TO_SPACES)
        case Text(format="base64Binary"):
            return partial(RUN_OF_BLANKS.sub, "")
        case Text() if shape.format != "string":
            return collapsed
        case Number():
            return _integer if shape.fraction_digits == 0 else _decimal
        case Flag():
            return lambda text: FLAGS.get(text.strip(BLANKS), text)
        case Temporal():
            return partial(_moment, shape.kind)
        case Many():
            item = parser_of(shape.item)
            return lambda text: [item(word) for word in RUN_OF_BLANKS.split(text) if word]
        case OneOf():
            return partial(_first_fit, [(each, parser_of(each)) for each in shape.alternatives])
    return str


def collapsed(text: str) -> str:
    return RUN_OF_BLANKS.sub(" ", text).strip(" ")


def _integer(text: str) -> Value:
    try:
        return int(text)
    except ValueError:
        return _decimal(text)


def _decimal(text: str) -> Value:
    try:
        number = Decimal(text)
    except InvalidOperation:
        return text
    return text if number.is_snan() else number


def _moment(kind: MomentKind, text: str) -> Value:
    try:
        return Moment.parse(kind, text.strip(BLANKS))
    except ValueError:
        return text


def _first_fit(members: list[tuple[Shape, Parser]], text: str) -> Value:
    for shape, parse in members:
        if not violation(shape, value := parse(text)):
            return value
    return text
