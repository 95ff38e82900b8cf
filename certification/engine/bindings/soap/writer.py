"""Writes values as XML in schema order, just as they are, whether or not they fit their shape.

A writer of content gives all that follows an element's name: attributes, `>` and what is inside.
"""

from collections.abc import Callable
from functools import cached_property, partial

from lxml import etree

from certification.engine.bindings.soap.markup import Prefixes, as_name, escaped, quoted
from certification.engine.bindings.soap.versions import SOAP11, Version
from registry.descriptions.files.xml import namespace_of, parser, qualified, tag_of
from registry.descriptions.formats.xsd.model import (
    ANY,
    TEXT,
    TYPE,
    EncodedArray,
    Family,
    Gap,
    Wildcard,
    XmlField,
    XmlRecord,
)
from registry.descriptions.formats.xsd.nodes import ANY_TYPE, XSD
from registry.descriptions.values.shapes import (
    Anything,
    Fields,
    Many,
    OneOf,
    Scalar,
    Shape,
    Text,
    Value,
)
from registry.descriptions.values.validity import spelled, written

Write = Callable[[Value], str]
NIL = ' xsi:nil="true">'


class Writer:
    def __init__(self, version: Version, prefixes: Prefixes, encoded: bool) -> None:
        self.version = version
        self.prefixes = prefixes
        self.encoded = encoded
        self._records: dict[XmlRecord, RecordWriter] = {}

    def record(self, record: XmlRecord) -> "RecordWriter":
        if record not in self._records:
            self._records[record] = RecordWriter(self, record)
        return self._records[record]

    def element(self, tag: str, shape: Shape, type_name: str = "") -> Write:
        """Writes one element for a value, or one for each item where a list is out of place."""
        name = self.prefixes.name(tag)
        start, end = f"<{name}", f"</{name}>"
        content = self._content(shape, type_name)
        takes_list = _takes_list(shape)

        def write(value: Value) -> str:
            if value is None:
                return f"{start}{NIL}{end}"
            if type(value) is list and not takes_list:
                return "".join(map(write, value))
            return f"{start}{content(value)}{end}"

        return write

    def text(self, shape: Shape) -> Write:
        """Unescaped."""
        if isinstance(shape, Text) and shape.format in ("QName", "NOTATION"):
            return lambda value: self.prefixes.name(_text(value))
        if isinstance(shape, Many):
            item = self.text(shape.item)
            return lambda value: " ".join(map(item, value if type(value) is list else [value]))
        if isinstance(shape, OneOf) or (isinstance(shape, Scalar) and shape.respelled):
            return lambda value: _text(value) if type(value) is list else spelled(shape, value)
        return _text

    def loose(self, tag: str, value: Value) -> str:
        """An element that no schema describes."""
        if isinstance(value, list):
            return "".join(self.loose(tag, each) for each in value)
        name = self.prefixes.name(tag)
        return (
            f"<{name}{NIL if value is None else self._anything(value, namespace_of(tag))}</{name}>"
        )

    def wildcard(
        self, wildcard: Wildcard, namespace: str, filler: Write | None, value: Value
    ) -> str:
        """XML that the wildcard admits goes as it is. Anything else gets an element around it."""
        if isinstance(value, list):
            return "".join(self.wildcard(wildcard, namespace, filler, each) for each in value)
        text = _text(value)
        if markup := _admitted_markup(text, wildcard):
            return markup
        if filler:
            return filler(value)
        chosen = wildcard.choose(namespace)
        if chosen == XSD:
            return "<xs:schema/>"
        name = self.prefixes.name(qualified(chosen, "anything"))
        return f'<{name} xsi:type="xs:string">{escaped(text)}</{name}>'  # as a strict one needs

    def type_attribute(self, type_name: str) -> str:
        return f" xsi:type={quoted(self.prefixes.name(type_name))}"

    def _content(self, shape: Shape, type_name: str) -> Write:
        if isinstance(shape, Family):
            return partial(self._member, shape)
        if isinstance(shape, Anything):
            return self._anything
        if isinstance(shape, EncodedArray):
            content: Write = partial(self._array, shape, self._items(shape))
        elif isinstance(shape, XmlRecord):
            content = self.record(shape).content
        else:
            content = partial(self._simple, self.text(shape))
        if not (self.encoded and type_name):
            return content
        marker = self.type_attribute(type_name)
        return lambda value: marker + content(value)

    def _simple(self, text: Write, value: Value) -> str:
        if type(value) is dict:
            return self._anything(value)
        return f">{escaped(text(value))}"

    def _member(self, family: Family, value: Value) -> str:
        marker = value.get(TYPE) if isinstance(value, dict) else None
        record = family.base if marker is None else family.members.get(_text(marker))
        if record is None:
            type_name, record = as_name(marker), family.base
        else:
            type_name = record.type_name if self.encoded or record is not family.base else ""
        return (type_name and self.type_attribute(type_name)) + self.record(record).content(value)

    def _anything(self, value: Value, namespace: str = "") -> str:
        if isinstance(value, list):
            value = {"item": value}
        if not isinstance(value, dict):
            return f"{self.type_attribute(_type_of(value)) * self.encoded}>{escaped(_text(value))}"
        return ">" + "".join(
            escaped(_text(each))
            if key == TEXT
            else self.loose(qualified(namespace, as_name(key)), each)
            for key, each in value.items()
        )

    def _items(self, array: EncodedArray) -> Write:
        item: Shape = array
        for _ in range(array.rank):
            item = item.item if isinstance(item, Many) else item
        is_named = "[" not in array.item_type and array.item_type != ANY_TYPE
        return self.element(array.item_tag, item, array.item_type * is_named)

    def _array(self, array: EncodedArray, write_item: Write, value: Value) -> str:
        items, sizes = [value], []
        for _ in range(array.rank):
            rows = [each if isinstance(each, list) else [each] for each in items]
            sizes.append(max(map(len, rows), default=0))
            items = [each for row in rows for each in row + [None] * (sizes[-1] - len(row))]
        item_type = self.prefixes.name(array.item_type)
        if self.version is SOAP11:
            head = f' enc:arrayType="{item_type}[{",".join(map(str, sizes))}]"'
        else:
            head = f' enc:arraySize="{" ".join(map(str, sizes))}"'
            head += "" if "[" in item_type else f' enc:itemType="{item_type}"'
        return f"{head * self.encoded}>{''.join(map(write_item, items))}"


class RecordWriter:
    """Compiled on first use, since a record may hold itself."""

    def __init__(self, writer: Writer, record: XmlRecord) -> None:
        self.writer = writer
        self.record = record

    def content(self, value: Value) -> str:
        if not isinstance(value, dict):
            return f">{escaped(_text(value))}"
        if not self._attributes:
            return f">{self.children(value)}"
        attributes = [
            f" {name}={quoted(text(value[key]))}"
            for key, name, text in self._attributes
            if value.get(key) is not None
        ]
        return f"{''.join(attributes)}>{self.children(value)}"

    def children(self, value: Fields) -> str:
        if value.keys() <= self._known:
            return "".join([write(value[key]) for key, write in self._children if key in value])
        position, wildcard = self._opening
        pieces = [write(value[key]) if key in value else "" for key, write in self._children]
        strays = (self._stray(wildcard, key, value[key]) for key in value if key not in self._known)
        pieces.insert(position, "".join(strays))
        return "".join(pieces)

    def _stray(self, wildcard: Wildcard, key: str, value: Value) -> str:
        tags = (each.tag for each in self.record.xml_fields if each.role == "element")
        namespace = next(map(namespace_of, tags), self.record.namespace)
        if key == ANY:
            return self.writer.wildcard(wildcard, namespace, None, value)
        if key == TEXT:
            return escaped(_text(value))
        return self.writer.loose(qualified(wildcard.choose(namespace), as_name(key)), value)

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset((*self.record.fields, TYPE))

    @cached_property
    def _opening(self) -> tuple[int, Wildcard]:
        """Where unknown fields go: in the place of the first wildcard, or else last."""
        inside = [each for each in self.record.layout if isinstance(each, Gap) or _is_child(each)]
        places = ((n, each.wildcard) for n, each in enumerate(inside) if each.wildcard)
        return next(places, (len(inside), Wildcard()))

    @cached_property
    def _attributes(self) -> list[tuple[str, str, Write]]:
        return [
            (each.name, self.writer.prefixes.name(each.tag), self.writer.text(each.shape))
            for each in self.record.xml_fields
            if each.role == "attribute"
        ]

    @cached_property
    def _children(self) -> list[tuple[str, Write]]:
        return [
            (each.name, self._child(each)) for each in self.record.xml_fields if _is_child(each)
        ]

    def _child(self, field: XmlField) -> Write:
        shape = field.each
        if field.role == "text":
            text = self.writer.text(shape)
            return lambda value: escaped(text(value))
        write: Write
        if field.wildcard:
            filler = self.writer.element(field.tag, shape, field.type_name) if field.tag else None
            write = partial(self.writer.wildcard, field.wildcard, self.record.namespace, filler)
        elif field.role == "items" and isinstance(shape, XmlRecord):
            write = self.writer.record(shape).round
        else:
            write = self.writer.element(field.tag, shape, field.type_name)
        if not field.repeats:
            return write
        return lambda value: "".join(map(write, value)) if type(value) is list else write(value)

    def round(self, value: Value) -> str:
        """One round of a repeating group, which has no element of its own."""
        return self.children(value) if isinstance(value, dict) else escaped(_text(value))


def _is_child(field: XmlField) -> bool:
    return field.role not in ("attribute", "type")


def _takes_list(shape: Shape) -> bool:
    if isinstance(shape, OneOf) and not isinstance(shape, Family):
        return any(map(_takes_list, shape.alternatives))
    return isinstance(shape, Many | Anything)


def _text(value: Value) -> str:
    if type(value) is str:
        return value
    if isinstance(value, list):
        return " ".join(map(_text, value))
    return "" if value is None else written(value)


def _type_of(value: Value) -> str:
    names = {bool: "boolean", int: "integer"}
    return qualified(XSD, names.get(type(value), "string"))


def _admitted_markup(text: str, wildcard: Wildcard) -> str:
    if not text.lstrip().startswith("<") or "<!DOCTYPE" in text:
        return ""
    try:
        root = etree.fromstring(text.strip().encode(errors="replace"), parser("utf-8"))
    except etree.XMLSyntaxError:
        return ""
    return etree.tostring(root, encoding=str) if wildcard.admits(namespace_of(tag_of(root))) else ""
