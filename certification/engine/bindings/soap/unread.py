"""A SOAP message of which only the fields that are asked for are read."""

from functools import partial
from itertools import islice

from certification.engine.bindings.soap.reader import Read, RecordReader, unless_nil
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.xsd.model import XmlRecord
from registry.descriptions.values.paths import Path, value_at
from registry.descriptions.values.shapes import Fields, Scalar, Value
from registry.descriptions.values.unread import Unread


class Pickers(dict[Path, Read | None]):
    """For each path into a record, what reads the simple value there. Compiled on first use."""

    def __init__(self, record: RecordReader) -> None:
        self.record = record

    def __missing__(self, path: Path) -> Read | None:
        self[path] = picker = _picker(self.record, path)
        return picker


class UnreadMessage(Unread):
    def __init__(self, pickers: Pickers, holder: Element) -> None:
        self._pickers, self._holder = pickers, holder
        self._body: Fields | None = None
        self.known: Fields = {}  # from the header and the attachments

    @property
    def body(self) -> Fields:
        if self._body is None:
            self._body = self._pickers.record.read(self._holder)
        return self._body

    def read(self) -> Fields:
        return self.body | self.known

    def _pick(self, path: Path) -> Value:
        if path[0] in self.known:
            return value_at(self.known, path)
        return (pick := self._pickers[path]) and pick(self._holder)


def _picker(record: RecordReader, path: Path) -> Read | None:
    """None unless the path leads through single elements to a simple value."""
    if not (path and (found := record.claimant(path[0]))):
        return None
    field, read = found
    position, rest = (next(iter(path[1:]), None), path[2:]) if field.repeats else (0, path[1:])
    if not isinstance(position, int) or position < 0:
        return None
    if isinstance(field.each, XmlRecord):
        inner = _picker(record.reader.record(field.each), rest)
        return inner and partial(_nth, field.tag, position, unless_nil(inner))
    is_simple = isinstance(field.each, Scalar) and not rest
    return partial(_nth, field.tag, position, read) if is_simple else None


def _nth(tag: str, position: int, read: Read, parent: Element) -> Value:
    for child in islice(parent.iterchildren(tag), position, None):
        return read(child)
    return None
