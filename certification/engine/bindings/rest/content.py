"""The body of an answer, read by its content type and typed by its shape."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any, cast

from msgspec import Raw, ValidationError
from msgspec.json import Decoder

from certification.engine.bindings.content_types import WHOLE_PAGE, ContentType
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import Path
from registry.descriptions.values.shapes import (
    Many,
    OneOf,
    Record,
    Shape,
    Temporal,
    Value,
    per_shape,
)
from registry.descriptions.values.unread import Unread
from registry.descriptions.values.validity import violation

MARKUP = re.compile(r"\s*<[a-z!]", re.IGNORECASE)
MAY_HOLD_DATES = Temporal | Record | Many | OneOf
BEYOND_LIMITS = "the body is nested too deeply, or holds too long a number, to be read"

_split = Decoder(dict[str, Raw] | list[Raw]).decode
_decode = Decoder(float_hook=Decimal).decode


def is_html(kind: ContentType, text: str) -> bool:
    """Some stacks label any text as HTML, so the label alone is not enough."""
    return bool(WHOLE_PAGE.match(text) or (kind.media_type == "text/html" and MARKUP.match(text)))


class UnreadJson(Unread):
    """Valid JSON in UTF-8. Only the objects and arrays on the way to a field are split up."""

    def __init__(self, shape: Shape, content: bytes) -> None:
        self._shape, self._content = shape, content
        self._levels: Any = [Raw(content)]

    def read(self) -> Value:
        return dated(self._shape, _exactly(self._content))

    def _pick(self, path: Path) -> Value:
        holder, place = self._levels, cast(Any, 0)
        try:
            for key in path:
                if type(key) is int and key < 0:
                    return None
                if type(inner := holder[place]) is Raw:
                    inner = holder[place] = _split(inner)
                holder, place = inner, key
            found = holder[place]
        except (LookupError, TypeError, ValidationError):  # no single field lies there
            return None
        if type(found) is not Raw or memoryview(found)[0] in b"[{":
            return None
        if type(value := _exactly(found)) is not str:
            return value
        shape = _shape_at(self._shape, path)
        return with_dates(shape, value) if shape else None


def _exactly(content: bytes | Raw) -> Value:
    try:
        return _decode(content)
    except (ValidationError, ArithmeticError):
        raise Undefined(BEYOND_LIMITS) from None


def _shape_at(shape: Shape, path: Path) -> Shape | None:
    """None where the value itself must decide, as among alternatives."""
    for key in path:
        if isinstance(shape, Record) and key in shape.fields:
            shape = shape.fields[str(key)].shape
        elif isinstance(shape, Many) and isinstance(key, int):
            shape = shape.item
        else:
            return None
    return shape


def dated(shape: Shape, value: Value) -> Value:
    with suppress(RecursionError):
        return with_dates(shape, value)
    return value


def with_dates(shape: Shape, value: Value) -> Value:
    """Turns dates to moments, in place. JSON has already given all else its type."""
    if isinstance(value, dict) and isinstance(shape, Record):
        for name, inner in _dated_fields(shape):
            if name in value:
                value[name] = with_dates(inner, value[name])
    elif isinstance(value, list) and isinstance(shape, Many):
        item = shape.item
        if _dated_fields(item) if isinstance(item, Record) else isinstance(item, MAY_HOLD_DATES):
            return [with_dates(item, each) for each in value]
    elif isinstance(value, str) and isinstance(shape, Temporal):
        return typed(shape, value)
    elif isinstance(shape, OneOf):
        fitting = (each for each in shape.alternatives if not violation(each, typed(each, value)))
        if found := next(fitting, None):
            return with_dates(found, value)
    return value


@per_shape
def _dated_fields(shape: Record) -> list[tuple[str, Shape]]:
    return [(n, f.shape) for n, f in shape.fields.items() if isinstance(f.shape, MAY_HOLD_DATES)]
