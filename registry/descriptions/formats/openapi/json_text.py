"""Values as JSON, with every number exact. The standard library cannot write a `Decimal`."""

import json
from decimal import Decimal
from json.encoder import encode_basestring
from typing import NoReturn

from registry.descriptions.values.shapes import Value
from registry.descriptions.values.validity import written

AS_THEY_ARE = frozenset({str, int, bool, Decimal, type(None)})


class NotJsonValueError(ValueError):
    """`NaN` or `Infinity`, which Python would read."""


def _refuse(word: str) -> NoReturn:
    raise NotJsonValueError(f"{word} is not a JSON value")


parsed = json.JSONDecoder(parse_float=Decimal, parse_constant=_refuse).decode


def plain(value: Value) -> Value:
    """What a reader of the value's JSON would get."""
    if type(value) in AS_THEY_ARE:
        return written(value) if type(value) is Decimal and not value.is_finite() else value
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return plain(Decimal(repr(value))) if isinstance(value, float) else str(value)


def dumped(value: Value, margin: str = "") -> str:
    """On one line, unless `margin` is a line break."""
    if isinstance(value, str):
        return encode_basestring(value)
    inner = margin and margin + "  "
    if isinstance(value, dict):
        colon, ends = ": " if margin else ":", "{}"
        parts = [encode_basestring(str(k)) + colon + dumped(v, inner) for k, v in value.items()]
    elif isinstance(value, list | tuple):
        parts, ends = [dumped(each, inner) for each in value], "[]"
    else:
        value = plain(value)
        if isinstance(value, str):
            return encode_basestring(value)
        return "null" if value is None else written(value)
    return f"{ends[0]}{inner}{f',{inner}'.join(parts)}{margin}{ends[1]}" if parts else ends
