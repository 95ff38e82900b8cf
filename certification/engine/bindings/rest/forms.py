"""Form bodies, URL-encoded and multipart."""

import hashlib
from collections.abc import Iterator

from certification.engine.bindings.rest.styles import Escape, for_url, pairs, text_of
from registry.descriptions.formats.openapi.media_types import essence, is_json
from registry.descriptions.formats.openapi.messages import JSON, Body
from registry.descriptions.formats.openapi.parameters import Style
from registry.descriptions.values.shapes import Fields, Shape, Text, Value, item_of

REPEATED = Style()
AS_JSON = Style(as_json=True)
IN_QUOTES = str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})


def style_in(body: Body, name: str, value: Value) -> Style:
    if name in body.styles:
        return body.styles[name]
    whole = isinstance(value, dict) or is_json(body.part_types.get(name, ""))
    return AS_JSON if whole else REPEATED


def form_pairs(body: Body, fields: Fields, escape: Escape) -> Iterator[tuple[str, str]]:
    for name, value in fields.items():
        yield from pairs(name, value, style_in(body, name, value), escape)


def url_encoded(body: Body, fields: Fields) -> str:
    return "&".join(f"{name}={text}" for name, text in form_pairs(body, fields, for_url))


def is_file(shape: Shape) -> bool:
    item = item_of(shape)
    return isinstance(item, Text) and item.format == "binary"


def multipart(body: Body, fields: Fields, files: frozenset[str]) -> tuple[str, str]:
    """The content type and the content."""
    parts = []
    for field, value in fields.items():
        media_type = body.part_types.get(field) or _part_type(value, field in files)
        for name, text in pairs(field, value, style_in(body, field, value), text_of):
            head = f'Content-Disposition: form-data; name="{name.translate(IN_QUOTES)}"'
            head += '; filename="file"' if field in files else ""
            head += f"\r\nContent-Type: {media_type}" if media_type else ""
            parts.append(f"{head}\r\n\r\n{text}\r\n")
    # No text can hold its own hash, and the same fields give the same bytes.
    boundary = hashlib.sha256("".join(parts).encode(errors="replace")).hexdigest()[:32]
    content = "".join(f"--{boundary}\r\n{part}" for part in parts) + f"--{boundary}--\r\n"
    return f"{essence(body.media_type)}; boundary={boundary}", content


def _part_type(value: Value, file: bool) -> str:
    first = value[0] if isinstance(value, list) and value else value
    return "application/octet-stream" if file else JSON if isinstance(first, dict) else ""
