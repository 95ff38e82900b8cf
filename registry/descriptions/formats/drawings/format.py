"""Knows state diagrams: XMI, GraphWalker, and PlantUML or Mermaid, also within Markdown."""

import re

from registry.descriptions.files import xml
from registry.descriptions.files.documents import Mapping, text_of
from registry.descriptions.formats.base import Contents, Format, xml_marks
from registry.descriptions.formats.given import MARKDOWN_SUFFIXES, GivenFile
from registry.descriptions.formats.native.format import Native
from registry.descriptions.formats.openapi.format import OpenApi

TEXT_SUFFIXES = (".puml", ".plantuml", ".pu", ".iuml", ".wsd", ".mmd", ".mermaid")
TEXT_MARKS = re.compile(r"^[ \t>]*(@startuml|stateDiagram|```+ ?p\w*uml)", re.M | re.I)


class Drawings(Format):
    suffixes = (".xmi", ".uml", *TEXT_SUFFIXES)
    marks = xml_marks("xmi[.:]version")

    def resembles(self, file: GivenFile) -> bool:
        return super().resembles(file) or _is_drawn_in_text(file)

    def take_xml(self, file: GivenFile, contents: Contents) -> bool:
        tag = file.root_tag
        is_xmi = xml.local(tag) in ("XMI", "uml") or "uml" in xml.namespace_of(tag).lower()
        return is_xmi and _add_charts(file, file.parsed(), contents)

    def take_text(self, file: GivenFile, contents: Contents) -> bool:
        is_drawn = _is_drawn_in_text(file)
        if is_drawn and not _add_charts(file, text_of(file.name, file.content), contents):
            contents.others.append(file.name)
        return is_drawn

    def take_document(self, file: GivenFile, document: Mapping, contents: Contents) -> bool:
        return "models" in document and _add_charts(file, document, contents)


def _is_drawn_in_text(file: GivenFile) -> bool:
    drawing = TEXT_MARKS.search(file.start)
    if file.suffix not in TEXT_SUFFIXES and (file.starts_as_xml or not drawing):
        return False
    if file.suffix in MARKDOWN_SUFFIXES or (drawing and drawing[0][0] not in " \t"):
        return True
    # A description in an OpenAPI document or a protocol may well hold an indented diagram.
    return not (Native().resembles(file) or OpenApi().resembles(file))


def _add_charts(file: GivenFile, source: xml.Element | Mapping | str, contents: Contents) -> bool:
    from registry.descriptions.formats.drawings.reader import read_charts  # slow to import

    contents.charts += (charts := read_charts(file.name, source))
    return bool(charts)
