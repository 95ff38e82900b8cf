"""Reads the fields of a request from its path, query, headers, cookies and body."""

import re
from collections.abc import Callable
from contextlib import suppress
from email import message_from_bytes, policy
from urllib.parse import parse_qsl, unquote

from certification.engine.bindings.content_types import content_type_of
from certification.engine.bindings.rest.forms import style_in
from certification.engine.bindings.serving import Incoming
from registry.descriptions.formats.openapi.inputs import Inputs
from registry.descriptions.formats.openapi.json_text import parsed
from registry.descriptions.formats.openapi.messages import Body
from registry.descriptions.formats.openapi.parameters import Style
from registry.descriptions.values.paths import field_at, fields_of
from registry.descriptions.values.shapes import (
    Anything,
    Fields,
    Many,
    OneOf,
    Record,
    Shape,
    Value,
    item_of,
)

Pairs = list[tuple[str, str]]
BRACKETED = re.compile(r"\[([^\[\]]*)\](.*)")


class Unreadable(Exception):
    """Its text says what is wrong with the request."""


def read_inputs(inputs: Inputs, request: Incoming, in_path: dict[str, str]) -> Fields:
    """Whatever came as text is still text."""
    cookies = (each.strip().partition("=") for each in request.headers.get("cookie", "").split(";"))
    pairs = {
        "query": parse_qsl(request.target.partition("?")[2], keep_blank_values=True),
        "cookie": [(name, unquote(text)) for name, _, text in cookies],
    }
    fields = _of_body(inputs, inputs.body, request) if inputs.body else {}
    for field, parameter in inputs.parameters.items():
        name, style, shape = parameter.name, parameter.style, inputs.record.fields[field].shape
        if parameter.location == "path":
            value = _of_text(in_path.get(name), name, shape, style, unquote)
        elif parameter.location == "header":
            value = _of_text(request.headers.get(name.lower()), name, shape, style, str.strip)
        else:
            value = _of_pairs(pairs[parameter.location], name, shape, style)
        if value is not None:
            fields[field] = value
    return fields


def _of_body(inputs: Inputs, body: Body, request: Incoming) -> Fields:
    if not request.body and (body.kind == "json" or not body.required):
        if body.required:
            raise Unreadable("the body is missing")
        return {}
    content_type = request.headers.get("content-type", "")
    value: Value = content_type_of(content_type).text(request.body)
    if body.kind == "json":
        value = _of_json(value, "the body")
    elif body.kind != "text" and not inputs.whole_body:
        is_plain = body.kind == "form"
        pairs = parse_qsl(value, True) if is_plain else _parts(content_type, request.body)
        value = _of_form(pairs, body, inputs.body_shape)
    if inputs.whole_body:
        return {inputs.whole_body: value}
    if not isinstance(value, dict):
        raise Unreadable("the body is not an object")
    names = {own: field for field, own in inputs.renamed.items()}
    return {names.get(name) or name: each for name, each in value.items()}


def _parts(content_type: str, content: bytes) -> Pairs:
    head = f"Content-Type: {content_type}\r\n\r\n".encode()
    return [
        (str(name), payload.decode(errors="replace"))
        for part in message_from_bytes(head + content, policy=policy.HTTP).walk()
        if (name := part.get_param("name", header="Content-Disposition"))
        if isinstance(payload := part.get_payload(decode=True), bytes)
    ]


def _of_form(pairs: Pairs, body: Body, shape: Shape) -> Fields:
    found = {}
    for name, field in fields_of(shape).items():
        style = style_in(body, name, {} if _is(Record, field.shape) else None)
        if (value := _of_pairs(pairs, name, field.shape, style)) is not None:
            found[name] = value
    return found


def _of_pairs(pairs: Pairs, name: str, shape: Shape, style: Style) -> Value:
    texts = [text for key, text in pairs if key == name]
    if style.name == "deepObject" and not texts:
        return _of_brackets(pairs, name, shape, style)
    if style.explode and not style.as_json:
        if _is(Record, shape) and not texts:
            fields = fields_of(shape).items()
            spread = {key: _of_spread(pairs, key, each.shape) for key, each in fields}
            return {key: each for key, each in spread.items() if each is not None} or None
        if isinstance(shape, Many) or len(texts) > 1:
            item = item_of(shape)
            return [_of_item(each, item) for each in texts] or None
    return _of_text(texts[0], name, shape, style, str) if texts else None


def _of_spread(pairs: Pairs, name: str, shape: Shape) -> Value:
    return _of_pairs(pairs, name, shape, Style(as_json=isinstance(shape, Record)))


def _of_brackets(pairs: Pairs, name: str, shape: Shape, style: Style) -> Value:
    found: Fields = {}
    for key, _ in pairs:
        inner = BRACKETED.fullmatch(key, len(name)) if key.startswith(name) else None
        if inner and inner[1] not in found:
            field = field_at(shape, (0 if isinstance(shape, Many) else inner[1],))
            own = field.shape if field else Anything()
            found[inner[1]] = _of_pairs(pairs, f"{name}[{inner[1]}]", own, style)
    return (list(found.values()) if _is(Many, shape) and "0" in found else found) or None


def _of_text(
    text: str | None, name: str, shape: Shape, style: Style, unescape: Callable[[str], str]
) -> Value:
    if text is None:
        return None
    if style.as_json:
        return _of_json(unescape(text), name)
    delimiter = style.delimiter
    if style.name == "label":
        text, delimiter = text.removeprefix("."), "." if style.explode else ","
    elif style.name == "matrix":
        text = text.replace(f";{name}=", ";").removeprefix(";")
        delimiter = ";" if style.explode else ","
    if not isinstance(shape, Many | Record):
        return unescape(text)
    items = [unescape(each) for each in text.split(delimiter)]
    if isinstance(shape, Many):
        return [_of_item(each, shape.item) for each in items]
    if style.explode:
        return dict(each.partition("=")[::2] for each in items)
    return dict(zip(items[::2], items[1::2], strict=False))


def _of_item(text: str, shape: Shape) -> Value:
    """No style spells what is nested in a list, so that comes as JSON."""
    if _is(Record, shape) or _is(Many, shape):
        with suppress(Unreadable):
            return _of_json(text, "")
    return text


def _of_json(text: str, what: str) -> Value:
    try:
        return parsed(text)
    except (ValueError, ArithmeticError) as error:
        raise Unreadable(f"{what} is not JSON: {error}") from error


def _is(kind: type[Shape], shape: Shape) -> bool:
    options = shape.alternatives if isinstance(shape, OneOf) else (shape,)
    return any(isinstance(each, kind) for each in options)
