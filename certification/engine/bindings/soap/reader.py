"""Reads XML into values of their shapes. What no shape describes is read as plain text."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from lxml import etree

from registry.descriptions.files.xml import Element, local, namespace_of, qualified, resolve, tag_of
from registry.descriptions.formats.xsd.builtins import built_in
from registry.descriptions.formats.xsd.lexical import Parser, parser_of
from registry.descriptions.formats.xsd.model import (
    ANY,
    TEXT,
    TYPE,
    EncodedArray,
    Family,
    XmlField,
    XmlRecord,
)
from registry.descriptions.formats.xsd.nodes import XSI, is_count
from registry.descriptions.values.shapes import Anything, Fields, Group, Scalar, Shape, Value

Read = Callable[[Element], Value]
XSI_NIL, XSI_TYPE = qualified(XSI, "nil"), qualified(XSI, "type")
TRUE = ("true", "1")


class Reader:
    def __init__(self, encoded: bool) -> None:
        self.encoded = encoded
        self._records: dict[XmlRecord, RecordReader] = {}

    def record(self, record: XmlRecord) -> "RecordReader":
        if record not in self._records:
            self._records[record] = RecordReader(self, record)
        return self._records[record]

    def element(self, shape: Shape, nillable: bool, default: str | None = None) -> Read:
        read = self._content(shape, default or "")
        return unless_nil(read) if nillable or self.encoded else read

    def _content(self, shape: Shape, default: str) -> Read:
        if isinstance(shape, XmlRecord):
            return self.record(shape).read
        if isinstance(shape, Family):
            return partial(self._member, shape)
        if isinstance(shape, EncodedArray):
            item: Any = shape
            for _ in range(shape.rank):
                item = item.item
            return partial(_array, shape.rank, self.element(item, nillable=True))
        if isinstance(shape, Anything):
            return anything
        parse = parser_of(shape)
        if parse is str:
            return lambda element: element.text or default
        return lambda element: parse(element.text or default)

    def _member(self, family: Family, element: Element) -> Fields:
        named = element.get(XSI_TYPE)
        record = family.members.get(resolve(element, named), family.base) if named else family.base
        fields = self.record(record).read(element)
        return fields if record is family.base else {TYPE: record.name, **fields}


class RecordReader:
    """Compiled on first use, since a record may hold itself."""

    def __init__(self, reader: Reader, record: XmlRecord) -> None:
        self.reader = reader
        self.record = record

    def read(self, element: Element) -> Fields:
        fields = self._children(element)
        if self._has_more:
            self._read_more(element, fields)
        return fields

    def claimant(self, name: str | int) -> tuple[XmlField, Read] | None:
        """The element of this name, unless an earlier one has the first claim on its tag."""
        own = (each for each in self._readers.items() if each[0].name == name)
        return next((each for each in own if self._by_tag[each[0].tag][0] == name), None)

    def _children(self, children: Any) -> Fields:
        fields: Fields = {name: [] for name in self._lists} if self._lists else {}
        table, left = self._by_tag, []
        for child in children:
            entry = table.get(child.tag)
            if entry is None:
                left.append(child)
                continue
            name, parse, read, repeats = entry
            if repeats:
                fields[name].append(read(child))
            elif name in fields:
                left.append(child)
            elif parse and (text := child.text):  # the commonest case, spared a call
                fields[name] = parse(text)
            else:
                fields[name] = read(child)
        if left:
            self._place(left, fields)
        return fields

    def _place(self, children: list[Element], fields: Fields) -> None:
        """Children that are a second of their name, in a repeating group, or not declared."""
        rounds: dict[XmlField, list[Element]] = {}
        strays = []
        for child in children:
            field = self._field_for(child, fields)
            if field is None:
                strays.append(child)
            elif field.role == "items":
                rounds.setdefault(field, []).append(child)
            elif field.repeats:
                fields[field.name].append(self._readers[field](child))
            else:
                fields[field.name] = self._readers[field](child)
        for field, members in rounds.items():
            assert isinstance(field.each, XmlRecord)
            inner = self.reader.record(field.each)
            fields[field.name] = [inner._children(each) for each in inner._rounds(members)]
        if strays and ANY in self.record.fields:
            markup = [etree.tostring(each, encoding=str, with_tail=False) for each in strays]
            fields[ANY] = markup if ANY in self._lists else markup[0]
        for name, value in _by_name(strays).items():
            fields.setdefault(name, value)

    def _field_for(self, child: Element, fields: Fields) -> XmlField | None:
        tag = tag_of(child)
        for field, declared in self._by_local_name.get(local(tag), ()):
            if (self.reader.encoded or declared == tag) and (
                field.repeats or field.name not in fields
            ):
                return field
        return None

    def _rounds(self, children: list[Element]) -> list[list[Element]]:
        """Splits the children of a repeating group where one cannot follow the last."""
        rounds: list[list[Element]] = []
        last = None
        for child in children:
            field = self._by_local_name[local(tag_of(child))][0][0]
            if last is None or not _may_follow(self.record.content, last, field):
                rounds.append([])
            rounds[-1].append(child)
            last = field
        return rounds

    def _read_more(self, element: Element, fields: Fields) -> None:
        for name, tag, parse in self._attributes:
            if (text := element.get(tag)) is not None:
                fields[name] = parse(text)
        if field := self.record.fields.get(TEXT):
            text = (element.text or "") + "".join(child.tail or "" for child in element)
            if field.required or text.strip():
                fields[TEXT] = self._parse_text(text)

    @cached_property
    def _has_more(self) -> bool:
        return bool(self._attributes) or TEXT in self.record.fields

    @cached_property
    def _parse_text(self) -> Parser:
        return parser_of(self.record.fields[TEXT].shape)

    @cached_property
    def _attributes(self) -> list[tuple[str, str, Parser]]:
        fields = [each for each in self.record.xml_fields if each.role == "attribute"]
        return [(each.name, each.tag, parser_of(each.shape)) for each in fields]

    @cached_property
    def _lists(self) -> list[str]:
        return [each.name for each in self.record.xml_fields if each.repeats]

    @cached_property
    def _readers(self) -> dict[XmlField, Read]:
        return {
            each: self.reader.element(each.each, each.nillable, each.default)
            for each in self.record.xml_fields
            if each.role == "element"
        }

    @cached_property
    def _by_tag(self) -> dict[str, tuple[str, Parser | None, Read, bool]]:
        return {
            field.tag: (field.name, _plain_parser(field.shape), read, field.repeats)
            for field, read in reversed(self._readers.items())
        }

    @cached_property
    def _by_local_name(self) -> dict[str, list[tuple[XmlField, str]]]:
        found: dict[str, list[tuple[XmlField, str]]] = {}
        for field in self.record.xml_fields:
            for tag in _tags(field):
                found.setdefault(local(tag), []).append((field, tag))
        return found


def unless_nil(read: Read) -> Read:
    return lambda element: None if is_nil(element) else read(element)


def _plain_parser(shape: Shape) -> Parser | None:
    return parser_of(shape) if isinstance(shape, Scalar) else None


def is_nil(element: Element) -> bool:
    nil = element.get(XSI_NIL)
    return nil is not None and nil.strip() in TRUE


def anything(element: Element) -> Value:
    if is_nil(element):
        return None
    attributes = {local(key): text for key, text in element.items() if namespace_of(key) != XSI}
    if len(element):
        return attributes | _by_name(list(element))
    shape = built_in(resolve(element, element.get(XSI_TYPE, "")))
    value = parser_of(shape)(element.text or "") if shape else element.text or ""
    return {**attributes, TEXT: value} if attributes and not shape else value


def _by_name(elements: list[Element]) -> Fields:
    found: dict[str, list[Value]] = {}
    for element in elements:
        found.setdefault(local(tag_of(element)), []).append(anything(element))
    return {name: values if len(values) > 1 else values[0] for name, values in found.items()}


def _tags(field: XmlField) -> list[str]:
    if field.role == "items" and isinstance(field.each, XmlRecord):
        return [tag for each in field.each.xml_fields for tag in _tags(each)]
    return [field.tag] if field.role == "element" else []


def _may_follow(group: Group, last: XmlField, field: XmlField) -> bool:
    if last is field:
        return field.repeats
    members = [list(each) if isinstance(each, Group) else [each] for each in group.members]
    before, after = (next(n for n, m in enumerate(members) if each in m) for each in (last, field))
    inner = group.members[before]
    if before == after and isinstance(inner, Group):
        return _may_follow(inner, last, field)
    return group.kind == "all" and before < after


def _array(rank: int, read: Read, element: Element) -> list[Value]:
    items = [read(child) for child in element]
    if rank > 1:
        stated = (text for key, text in element.items() if local(key) in ("arrayType", "arraySize"))
        sizes = next(stated, "").rpartition("[")[2].rstrip("]").replace(",", " ").split()
        for size in reversed(sizes[1:rank]):
            width = max(int(size) if is_count(size) else len(items), 1)
            items = [items[start : start + width] for start in range(0, len(items), width)]
    return items
