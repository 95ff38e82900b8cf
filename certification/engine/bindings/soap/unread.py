"""A SOAP message of which only the fields that are asked for are read."""

from certification.engine.bindings.soap.reader import RecordReader
from registry.descriptions.paths import Path, value_at
from registry.descriptions.shapes import Fields, Value
from registry.descriptions.unread import Unread
from registry.descriptions.xml import Element


class UnreadMessage(Unread):
    def __init__(self, reader: RecordReader, holder: Element) -> None:
        self._reader, self._holder = reader, holder
        self._body: Fields | None = None
        self.known: Fields = {}  # from the header and the attachments

    @property
    def body(self) -> Fields:
        if self._body is None:
            self._body = self._reader.read(self._holder)
        return self._body

    def read(self) -> Fields:
        return self.body | self.known

    def _pick(self, path: Path) -> Value:
        if path[0] in self.known:
            return value_at(self.known, path)
        return self._reader.pick(self._holder, path)
