"""How a value is spelled in a path, a query, a header, a cookie or a form."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from registry.descriptions.formats.openapi.json_text import dumped
from registry.descriptions.formats.openapi.parameters import Style
from registry.descriptions.values.shapes import Value
from registry.descriptions.values.validity import written

Escape = Callable[[str], str]

UNRESERVED = re.compile(r"[A-Za-z0-9_.~-]*")
NOT_IN_HEADER = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
NOT_IN_COOKIE = re.compile(r"[^!-~]|[\",;\\]")


def for_url(text: str) -> str:
    return text if UNRESERVED.fullmatch(text) else quote(text, safe="", errors="replace")


def for_header(text: str) -> str:
    return NOT_IN_HEADER.sub(lambda found: for_url(found[0]), text)


def for_cookie(text: str) -> str:
    return NOT_IN_COOKIE.sub(lambda found: for_url(found[0]), text)


def text_of(value: Value) -> str:
    if isinstance(value, str):
        return value
    return dumped(value) if isinstance(value, dict | list | tuple) else written(value)


def pairs(name: str, value: Value, style: Style, escape: Escape) -> Iterator[tuple[str, str]]:
    """For a query, a cookie or a form. Null and empty collections leave nothing."""
    if value is None:
        return
    if style.as_json or not isinstance(value, dict | list | tuple):
        yield escape(name), escape(dumped(value) if style.as_json else text_of(value))
    elif style.name == "deepObject":
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from pairs(f"{name}[{key}]", each, style, escape)
    elif style.explode and isinstance(value, dict):
        for key, each in value.items():
            inner = dumped(each) if isinstance(each, dict) else each
            yield from pairs(str(key), inner, style, escape)
    elif style.explode:
        yield from ((escape(name), escape(text_of(each))) for each in value)
    elif value:
        yield escape(name), _delimiter(style, escape).join(_items(value, False, escape))


def single(name: str, value: Value, style: Style, escape: Escape) -> str:
    """For a path or a header."""
    if style.as_json or not isinstance(value, dict | list | tuple):
        items = [escape(dumped(value) if style.as_json else text_of(value))]
    else:
        items = _items(value, style.explode, escape)
    if style.name == "label":
        return "." + ("." if style.explode else ",").join(items)
    if style.name != "matrix":
        return _delimiter(style, escape).join(items)
    if not style.explode:
        return f";{escape(name)}={','.join(items)}"
    prefix = ";" if isinstance(value, dict) else f";{escape(name)}="
    return "".join(prefix + item for item in items)


def _delimiter(style: Style, escape: Escape) -> str:
    return "," if style.delimiter == "," else escape(style.delimiter)


def _items(value: Value, explode: bool, escape: Escape) -> list[str]:
    if not isinstance(value, dict):
        return [escape(text_of(each)) for each in value]
    pairs = [(escape(str(key)), escape(text_of(each))) for key, each in value.items()]
    return (
        ["=".join(pair) for pair in pairs] if explode else [part for pair in pairs for part in pair]
    )
