"""One of the files that a user handed over, as far as it must be read to tell what it is."""

import posixpath
from contextlib import suppress
from functools import cached_property

from lxml import etree

from registry.descriptions.files import xml
from registry.descriptions.files.documents import SNIFFED_BYTES, start_of
from registry.descriptions.problems import Place

PEEKED_BYTES = 512
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")


class GivenFile:
    def __init__(self, name: str, content: bytes) -> None:
        self.name, self.content = name, content
        self.stem, self.suffix = posixpath.splitext(posixpath.basename(name).lower())

    @cached_property
    def start(self) -> str:
        return start_of(self.content)

    @property
    def is_named_manifest(self) -> bool:
        return self.stem == "audition"

    @property
    def is_blank(self) -> bool:
        return len(self.content) <= SNIFFED_BYTES and not self.start.strip()

    @property
    def starts_as_xml(self) -> bool:
        return self.start.lstrip().startswith("<") and self.suffix not in MARKDOWN_SUFFIXES

    @property
    def root_tag(self) -> str:
        """Raises `SpecificationError` unless the file is XML."""
        return xml.tag_of(self._peeked)

    @property
    def root_place(self) -> Place:
        return Place(self.name, self._peeked.sourceline)

    def parsed(self) -> xml.Element:
        return xml.parse(self.name, self.content)

    @cached_property
    def _peeked(self) -> xml.Element:
        """The root element, perhaps without its children: a large file is parsed by its reader."""
        parser = etree.XMLPullParser(
            ["start"], resolve_entities=False, load_dtd=False, no_network=True
        )
        with suppress(etree.XMLSyntaxError):
            for start in range(0, min(len(self.content), SNIFFED_BYTES), PEEKED_BYTES):
                parser.feed(self.content[start : start + PEEKED_BYTES])
                for _, root in parser.read_events():
                    return root
        return self.parsed()
