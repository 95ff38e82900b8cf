"""How a literal, as a file or the wire gives it, becomes a value of its shape."""

import re
from decimal import Decimal

from registry.descriptions.values.moments import Moment
from registry.descriptions.values.shapes import (
    Flag,
    Many,
    Number,
    OneOf,
    Record,
    Shape,
    Temporal,
    Text,
    Value,
)
from registry.descriptions.values.validity import violation, written

NUMBER = re.compile(r"[-+]?([0-9]{1,400}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,3})?|[-+]?INF|NaN")
FLAGS = {"true": True, "1": True, "false": False, "0": False}


def typed(shape: Shape, value: Value) -> Value:
    """The value in the shape's own types, at every depth. What cannot be turned stays as it is."""
    if value is None:
        return None
    if isinstance(shape, Record) and isinstance(value, dict):
        fields = shape.fields
        return {k: typed(fields[k].shape, v) if k in fields else v for k, v in value.items()}
    if isinstance(shape, Many):
        items = value if isinstance(value, list | tuple) else [value]
        return [typed(shape.item, item) for item in items]
    if isinstance(shape, OneOf):
        if not violation(shape, value):
            return value
        turned = ((each, typed(each, value)) for each in shape.alternatives)
        return next((new for each, new in turned if not violation(each, new)), value)
    return value if isinstance(value, dict | list | tuple) else _typed_scalar(shape, value)


def _typed_scalar(shape: Shape, value: Value) -> Value:
    text = written(value)
    if isinstance(shape, Text):
        return text
    if isinstance(shape, Flag):
        return FLAGS.get(text.strip(), value)
    if isinstance(shape, Number) and NUMBER.fullmatch(text.strip()):
        number = Decimal(text)
        whole = shape.fraction_digits == 0 and number.is_finite() and number == int(number)
        return int(number) if whole else number
    if isinstance(shape, Temporal):
        try:
            return Moment.parse(shape.kind, text)
        except ValueError:
            return value
    return value
