"""Judges a request as the service will read it, where everything outside JSON is text."""

from certification.engine.bindings.rest.forms import style_in
from certification.engine.bindings.rest.styles import text_of
from certification.engine.bindings.rest.writer import Missing, Writer
from registry.descriptions.formats.openapi.json_text import plain
from registry.descriptions.formats.openapi.messages import Body
from registry.descriptions.formats.openapi.parameters import Parameter, Style
from registry.descriptions.formats.openapi.schemas import Reading
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import (
    Anything,
    Fields,
    Many,
    OneOf,
    Record,
    Shape,
    Temporal,
    Value,
)
from registry.descriptions.values.validity import violation


class Unclear(Exception):
    """Services differ on what this request means, so none can be faulted for taking it."""


def breach_of(writer: Writer, inputs: Fields) -> str:
    try:
        for field, parameter in writer.inputs.parameters.items():
            if found := _of_parameter(writer, field, parameter, inputs.get(field)):
                return found
        return _of_body(writer, writer.body, inputs) if writer.body else ""
    except Unclear:
        return ""


def as_read(shape: Shape, value: Value) -> Value:
    """What the value's text means to a reader who expects this shape."""
    if isinstance(shape, OneOf):
        return _as_read_by_any(shape, value)
    if isinstance(shape, Many):
        items = value if isinstance(value, list) else [value]
        return [as_read(shape.item, "" if item is None else item) for item in items]
    if isinstance(shape, Record) and isinstance(value, dict):
        return {
            name: as_read(shape.fields[name].shape, each) if name in shape.fields else plain(each)
            for name, each in value.items()
            if each is not None
        }
    if isinstance(shape, Anything):
        return plain(value)
    if isinstance(shape, Record) or isinstance(value, dict | list):
        raise Unclear
    text = text_of(value)
    return text if isinstance(shape, Temporal) else plain(typed(shape, text))


def _as_read_by_any(shape: OneOf, value: Value) -> Value:
    readings = []
    for each in shape.alternatives:
        try:
            readings.append(as_read(each, value))
        except Unclear:
            continue
        if not violation(each, typed(each, readings[-1])):
            return readings[-1]
    if not readings:
        raise Unclear
    return readings[0]


def _of_parameter(writer: Writer, field: str, parameter: Parameter, value: Value) -> str:
    shape = writer.inputs.record.fields[field].shape
    is_absent = value is None or (value in ([], {}) and not parameter.style.as_json)
    if parameter.location == "path":
        text = "" if is_absent else text_of(value)
        if not text.strip(".") or "/" in text:
            raise Unclear  # it may reach another route
    if is_absent:
        is_spread = isinstance(shape, Record)  # no name of its own need be on the wire
        return f"{field} is missing" if parameter.required and not is_spread else ""
    if value == "" and not parameter.required:
        return ""
    check = writer.operation.api.check_of(parameter.schema, Reading.REQUEST)
    return check.complaint(_received(shape, value, parameter.style), prefix=field)


def _received(shape: Shape, value: Value, style: Style) -> Value:
    if style.as_json:
        return plain(value)
    if isinstance(shape, Record) and isinstance(value, dict) and style.explode:
        # Beside other parameters, a stray name is just one more that nobody reads.
        value = {name: each for name, each in value.items() if name in shape.fields or shape.open}
    return as_read(shape, value)


def _of_body(writer: Writer, body: Body, inputs: Fields) -> str:
    value = writer.body_value(inputs)
    if value is Missing.BODY:
        return "the body is missing" if body.required else ""
    check = writer.operation.api.check_of(body.schema, Reading.REQUEST)
    prefix = writer.inputs.whole_body
    if body.kind == "json" or (body.kind == "text" and not prefix):
        return check.complaint(plain(value), prefix=prefix)
    if prefix:
        return check.complaint(as_read(writer.inputs.body_shape, value), prefix=prefix)
    return check.complaint(_form_as_read(writer, body, value))


def _form_as_read(writer: Writer, body: Body, given: Fields) -> Fields:
    renamed = writer.inputs.renamed
    fields = writer.inputs.record.fields
    by_own_name = fields | {own: fields[name] for name, own in renamed.items()}
    read = {}
    for name, value in given.items():
        field = by_own_name.get(name)
        if field and value not in (None, []) and (value != "" or field.required):
            read[name] = _received(field.shape, value, style_in(body, name, value))
        elif not field and writer.inputs.record.open:
            read[name] = plain(value)
    return read
