"""The body of an answer, read by its content type and typed by its shape."""

import re
from contextlib import suppress

from certification.engine.bindings.content_types import ContentType
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import Path, value_at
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

WHOLE_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
MARKUP = re.compile(r"\s*<[a-z!]", re.IGNORECASE)
MAY_HOLD_DATES = Temporal | Record | Many | OneOf


def is_html(kind: ContentType, text: str) -> bool:
    """Some stacks label any text as HTML, so the label alone is not enough."""
    return bool(WHOLE_PAGE.match(text) or (kind.media_type == "text/html" and MARKUP.match(text)))


class Undated(Unread):
    """JSON whose dates are still text, since a date takes longer to read than all else."""

    def __init__(self, shape: Shape, value: Value) -> None:
        self._shape, self._value = shape, value

    def read(self) -> Value:
        with suppress(RecursionError):
            return with_dates(self._shape, self._value)
        return self._value

    def _pick(self, path: Path) -> Value:
        value = value_at(self._value, path)
        if type(value) is dict or type(value) is list:
            return None
        if type(value) is not str:
            return value
        shape = _shape_at(self._shape, path)
        return with_dates(shape, value) if shape else None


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
