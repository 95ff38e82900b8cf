"""Messages as plain values by part, which cases hold and users edit, and as XML."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from lxml import etree

from certification.engine.bindings.soap.markup import Prefixes
from certification.engine.bindings.soap.reader import XSI_NIL, Reader
from certification.engine.bindings.soap.versions import SOAP11
from certification.engine.bindings.soap.writer import Writer
from certification.engine.processes.running.trees import Datum, Message, Step, rebuilt, text_of
from certification.engine.values.valid import Builder, NoValue
from registry.descriptions.files.xml import Element, parser, tag_of
from registry.descriptions.formats.bpel.data import Form
from registry.descriptions.formats.xsd.model import Family, XmlField, XmlRecord
from registry.descriptions.problems import SpecificationError
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.moments import Moment
from registry.descriptions.values.shapes import (
    Field,
    Fields,
    Group,
    Many,
    Number,
    Shape,
    Temporal,
    Text,
    Value,
)
from registry.descriptions.values.validity import violation

# Later than the virtual clock's start, so that a deadline in a message lies ahead.
LATER = {"date": "2030-01-15", "dateTime": "2030-01-15T12:00:00Z", "duration": "PT1H"}
MOST_OPTIONAL = 300
NIL = "_nil"  # as a field, it makes its element nil, in the spelling given


def plain(value: Value) -> Value:
    """Only what JSON has. A fraction is kept as text, which loses no digit."""
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list):
        return [plain(each) for each in value]
    if isinstance(value, Decimal):
        return format(value, "f").replace("Infinity", "INF")
    return str(value) if isinstance(value, Moment) else value


@lru_cache(maxsize=256)
def usual(form: Form) -> Fields:
    """A valid message with its optional fields too, whose texts say where they stand."""
    filler = _Filler()
    try:
        return dict(plain({name: filler.value(k.shape, name) for name, k in form.parts.items()}))
    except NoValue as error:
        raise SpecificationError.at(None, f"No valid message can be made: {error}.") from error


def least(form: Form) -> Fields:
    """The usual message without its optional fields."""
    return dict(_needed(form.record, usual(form)))


def flaw_in(form: Form, values: Fields) -> str:
    """The first rule of the schema that the values break, if any."""
    return violation(form.record, typed(form.record, _with_nulls(values)))


def _with_nulls(value: Value) -> Value:
    if isinstance(value, dict):
        kept = {key: _with_nulls(each) for key, each in value.items() if key != NIL}
        return None if NIL in value and not kept else kept
    return [_with_nulls(each) for each in value] if isinstance(value, list) else value


def overlaid(values: Fields, changes: Fields) -> Fields:
    merged = dict(values)
    for key, value in changes.items():
        is_nested = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = overlaid(merged[key], value) if is_nested else value
    return merged


def item_of(shape: Shape, name: str) -> Value:
    return plain(_Filler().value(shape, name))


def to_xml(form: Form, values: Fields) -> Message:
    prefixes = Prefixes(SOAP11)
    writer, message = Writer(SOAP11, prefixes, encoded=False), {}
    for name, kind in form.parts.items():
        if name in values:
            markup = writer.element(kind.tag, kind.shape)(values[name])
            try:
                root = etree.fromstring(f"<a{prefixes.declarations(markup)}>{markup}</a>", parser())
            except etree.XMLSyntaxError as error:
                complaint = f"The values of '{name}' cannot be written as XML: {error.msg}."
                raise SpecificationError.at(None, complaint) from error
            for mark in root.findall(f".//{{*}}{NIL}"):
                holder = next(mark.iterancestors())
                holder.text, holder[:] = None, []
                holder.set(XSI_NIL, mark.text or "true")
            if len(root):
                message[name] = Datum(rebuilt(root[0], tag_of(root[0])))
    return message


def from_xml(form: Form, message: Message) -> Fields:
    reader = Reader(encoded=False)
    shapes = {name: form.parts[name].shape for name in message}
    return {n: plain(reader.element(s, True)(message[n].element)) for n, s in shapes.items()}


def flattened(message: Message) -> dict[str, str]:
    """Every text and attribute by its path, whatever the schema says."""
    found: dict[str, str] = {}
    for name, datum in message.items():
        _flatten(datum.element, name or "data", found)
    return found


def _flatten(element: Element, path: str, found: dict[str, str]) -> None:
    found |= {f"{path}/{Step(f'@{key}')}": text for key, text in element.attrib.items()}
    if not len(element) and (element.text or not element.attrib):
        found[path] = text_of(element).strip()
    seen: dict[str, int] = {}
    for child in element:
        name = str(Step(tag_of(child)))
        seen[name] = seen.get(name, 0) + 1
        _flatten(child, f"{path}/{name}" + f"[{seen[name]}]" * (seen[name] > 1), found)


def _needed(shape: Shape, value: Value) -> Value:
    record = shape.base if isinstance(shape, Family) else shape
    if isinstance(record, Many) and isinstance(value, list):
        return [_needed(record.item, each) for each in value[: record.min_items]]
    if not (isinstance(value, dict) and (fields := getattr(record, "fields", None))):
        return value
    kept = (name for name in value if name not in fields or fields[name].required)
    return {n: _needed(fields[n].shape, value[n]) if n in fields else value[n] for n in kept}


class _Filler:
    def __init__(self) -> None:
        self._builder = Builder()
        self._open: list[Shape] = []
        self._left = MOST_OPTIONAL

    def value(self, shape: Shape, name: str) -> Value:
        if isinstance(shape, Family) and not shape.abstract:
            shape = shape.base
        if isinstance(shape, XmlRecord) and shape not in self._open:
            self._open.append(shape)
            try:
                return self._members(shape.content)
            finally:
                self._open.pop()
        if type(shape) is Many and shape.min_items <= 1 and shape.max_items != 0:
            return [self.value(shape.item, name)]
        wished = _wished(shape, name)
        if wished is None or violation(shape, typed(shape, wished)):
            return self._builder.simplest(shape)
        return wished

    def _members(self, member: Field | Group) -> Fields:
        if not member.required:
            self._left -= 1
            with suppress(NoValue):
                return {} if self._left < 0 or self._recurs(member) else self._present(member)
            return {}
        return self._present(member)

    def _present(self, member: Field | Group) -> Fields:
        if isinstance(member, XmlField) and member.role in ("element", "attribute", "text"):
            return {member.name: self.value(member.shape, member.name.lstrip("_"))}
        if isinstance(member, Field):
            return self._builder.least(member)
        members = member.members
        if member.kind == "choice":
            members = tuple(sorted(members, key=self._recurs))[:1]
        return {key: value for each in members for key, value in self._members(each).items()}

    def _recurs(self, member: Field | Group) -> bool:
        shape = member.each if isinstance(member, XmlField) else None
        return (shape.base if isinstance(shape, Family) else shape) in self._open


def _wished(shape: Shape, name: str) -> Value:
    if isinstance(shape, Text) and shape.format in ("string", "token", "normalizedString"):
        return name
    if isinstance(shape, Temporal):
        return LATER.get(shape.kind)
    return 1 if isinstance(shape, Number) else None
