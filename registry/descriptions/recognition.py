"""Tells from its content what each file of a bundle is."""

import json
import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from lxml import etree

from registry.descriptions import xml
from registry.descriptions.bundle import Bundle
from registry.descriptions.documents import Mapping, read_documents, text_of
from registry.descriptions.facets.suites import SUITE_ROOT, suite_document
from registry.descriptions.native.manifest import MANIFEST_KEYS
from registry.descriptions.problems import Place, Problem, SpecificationError
from registry.descriptions.soapui.reader import is_project, read_project

if TYPE_CHECKING:
    from registry.descriptions.drawings.chart import Chart
    from registry.descriptions.soapui.project import Project

WSDL_ROOT = "{http://schemas.xmlsoap.org/wsdl/}definitions"
WSDL_2_ROOT = "{http://www.w3.org/ns/wsdl}description"
SCHEMA_ROOT = "{http://www.w3.org/2001/XMLSchema}schema"
PROCESS_MARKS = ("wsbpel", "business-process")
SNIFFED_BYTES = 1 << 16
PEEKED_BYTES = 512
# A broken file is an error when it looks like ours. A README beside it is merely passed over.
OUR_SUFFIXES = {".wsdl", ".xsd", ".xml", ".yaml", ".yml", ".json", ".xmi", ".uml"}
OUR_MARKS = re.compile(
    r"""^["']?(protocol|transitions|suite|cases|openapi|swagger)["']?\s*:"""
    r"|\A\s*<.*(/wsdl/|xmi[.:]version|soapui-project)",
    re.MULTILINE | re.DOTALL,
)
DRAWING_MARKS = re.compile(r"^[ \t>]*(@startuml|stateDiagram|```+ ?p\w*uml)", re.M | re.I)
DRAWING_SUFFIXES = {".puml", ".plantuml", ".pu", ".iuml", ".wsd", ".mmd", ".mermaid"}
MARKDOWN_SUFFIXES = {".md", ".markdown", ".mdx"}
PROSE_SUFFIXES = {".rst", ".html", ".pdf", *MARKDOWN_SUFFIXES}
MARKING_KEYS = {
    "openapi": "openapi",
    "swagger": "openapi",
    "protocol": "protocol",
    "transitions": "protocol",
    "suite": "suite",
    "cases": "suite",
}


@dataclass
class Contents:
    wsdls: list[str] = field(default_factory=list)
    documents: dict[str, list[tuple[str, Mapping]]] = field(default_factory=dict)
    charts: list["Chart"] = field(default_factory=list)
    projects: list["Project"] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def of_kind(self, kind: str) -> list[tuple[str, Mapping]]:
        return self.documents.setdefault(kind, [])

    def add_charts(self, name: str, source: xml.Element | Mapping | str) -> bool:
        # Most specifications have no drawing, and should not wait for these readers.
        from registry.descriptions.drawings.reader import read_charts

        self.charts += (charts := read_charts(name, source))
        return bool(charts)


def recognise(bundle: Bundle) -> Contents:
    contents = Contents()
    for name in bundle.given:
        content, suffix = bundle.files[name], posixpath.splitext(name)[1].lower()
        start = content[:SNIFFED_BYTES].decode(json.detect_encoding(content), "replace")
        is_xml = start.lstrip().startswith("<") and suffix not in MARKDOWN_SUFFIXES
        is_drawn = suffix in DRAWING_SUFFIXES or (not is_xml and DRAWING_MARKS.search(start))
        is_ours = suffix in OUR_SUFFIXES or OUR_MARKS.search(start)
        is_drawn = is_drawn and (suffix in MARKDOWN_SUFFIXES or not _is_native(start))
        try:
            if is_xml or suffix in (".wsdl", ".xsd"):
                _sort_xml(contents, name, content)
            elif is_drawn:
                if not contents.add_charts(name, text_of(name, content)):
                    contents.others.append(name)
            elif suffix in PROSE_SUFFIXES:
                contents.others.append(name)
            else:
                _sort_documents(contents, name, content)
        except SpecificationError as error:
            if (is_ours or is_drawn) and PurePosixPath(name).stem.lower() != "readme":
                contents.problems += error.problems
            else:
                contents.others.append(name)
    return contents


def root_tags(bundle: Bundle) -> dict[str, str]:
    """The root element of each given file that is XML."""
    found = {}
    for name in bundle.given:
        with suppress(SpecificationError):
            found[name] = xml.tag_of(_peek(name, bundle.files[name]))
    return found


def is_process(tag: str) -> bool:
    return xml.local(tag) == "process" and any(mark in tag for mark in PROCESS_MARKS)


def _is_native(start: str) -> bool:
    """A description in an OpenAPI document or a protocol may well hold a diagram."""
    mark, drawing = OUR_MARKS.search(start), DRAWING_MARKS.search(start)
    return bool(mark and not (drawing and drawing[0][0] not in " \t"))


def _peek(name: str, content: bytes) -> xml.Element:
    """The root element, perhaps without its children: a large file is parsed by its reader."""
    parser = etree.XMLPullParser(["start"], resolve_entities=False, load_dtd=False, no_network=True)
    with suppress(etree.XMLSyntaxError):
        for start in range(0, min(len(content), SNIFFED_BYTES), PEEKED_BYTES):
            parser.feed(content[start : start + PEEKED_BYTES])
            for _, root in parser.read_events():
                return root
    return xml.parse(name, content)


def _sort_xml(contents: Contents, name: str, content: bytes) -> None:
    root = _peek(name, content)
    place, tag = Place(name, root.sourceline), xml.tag_of(root)
    if tag == WSDL_ROOT:
        contents.wsdls.append(name)
    elif tag == WSDL_2_ROOT:
        contents.problems.append(Problem(place, "this is WSDL 2.0. Export it as WSDL 1.1."))
    elif tag == SCHEMA_ROOT:
        pass
    elif tag == SUITE_ROOT:
        contents.of_kind("suite").append((name, suite_document(name, xml.parse(name, content))))
    elif is_project(root):
        contents.projects.append(read_project(name, xml.parse(name, content)))
    elif name.lower().endswith(".wsdl"):
        raise SpecificationError.at(place, f"a WSDL starts with {WSDL_ROOT}, not {tag}.")
    elif not (_is_xmi(tag) and contents.add_charts(name, xml.parse(name, content))):
        contents.others.append(name)


def _is_xmi(tag: str) -> bool:
    return xml.local(tag) in ("XMI", "uml") or "uml" in xml.namespace_of(tag).lower()


def _sort_documents(contents: Contents, name: str, content: bytes) -> None:
    for document in read_documents(name, content):
        is_mapping = isinstance(document, Mapping)
        if is_mapping and (kind := _kind(name, document)):
            contents.of_kind(kind).append((name, document))
        elif is_mapping and "models" in document and contents.add_charts(name, document):
            pass
        elif document is not None and name not in contents.others:
            contents.others.append(name)


def _kind(name: str, document: Mapping) -> str | None:
    for key, kind in MARKING_KEYS.items():
        # A schema fragment may well have a property called `protocol`, but not with a name.
        if key in document and not isinstance(document[key], Mapping):
            return kind
    named = PurePosixPath(name).stem.lower() == "audition"
    return "manifest" if named or (document and document.keys() <= set(MANIFEST_KEYS)) else None
