"""Tells from its content what each file of a bundle is."""

import json
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from registry.descriptions import xml
from registry.descriptions.bundle import Bundle
from registry.descriptions.documents import Mapping, read_documents
from registry.descriptions.native.manifest import MANIFEST_KEYS
from registry.descriptions.problems import Place, Problem, SpecificationError

WSDL_ROOT = "{http://schemas.xmlsoap.org/wsdl/}definitions"
WSDL_2_ROOT = "{http://www.w3.org/ns/wsdl}description"
SCHEMA_ROOT = "{http://www.w3.org/2001/XMLSchema}schema"
SNIFFED_BYTES = 1 << 16
# A broken file is an error when it looks like ours. A README beside it is merely passed over.
OUR_SUFFIXES = {".wsdl", ".xsd", ".xml", ".yaml", ".yml", ".json"}
OUR_MARKS = re.compile(
    r"""^["']?(protocol|transitions|suite|cases|openapi|swagger)["']?\s*:|\A\s*<.*/wsdl/""",
    re.MULTILINE | re.DOTALL,
)
PROSE_SUFFIXES = {".md", ".rst", ".html", ".pdf"}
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
    others: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def of_kind(self, kind: str) -> list[tuple[str, Mapping]]:
        return self.documents.setdefault(kind, [])


def recognise(bundle: Bundle) -> Contents:
    contents = Contents()
    for name in bundle.given:
        content, suffix = bundle.files[name], PurePosixPath(name).suffix.lower()
        start = content[:SNIFFED_BYTES].decode(json.detect_encoding(content), "replace")
        try:
            if start.lstrip().startswith("<") or suffix in (".wsdl", ".xsd"):
                _sort_xml(contents, name, content)
            elif suffix in PROSE_SUFFIXES:
                contents.others.append(name)
            else:
                _sort_documents(contents, name, content)
        except SpecificationError as error:
            if suffix in OUR_SUFFIXES or OUR_MARKS.search(start):
                contents.problems += error.problems
            else:
                contents.others.append(name)
    return contents


def _sort_xml(contents: Contents, name: str, content: bytes) -> None:
    root = xml.parse(name, content)
    place = Place(name, root.sourceline)
    if root.tag == WSDL_ROOT:
        contents.wsdls.append(name)
    elif root.tag == WSDL_2_ROOT:
        contents.problems.append(Problem(place, "this is WSDL 2.0. Export it as WSDL 1.1."))
    elif name.lower().endswith(".wsdl") and root.tag != SCHEMA_ROOT:
        raise SpecificationError.at(place, f"a WSDL starts with {WSDL_ROOT}, not {root.tag!s}.")
    elif root.tag != SCHEMA_ROOT:
        contents.others.append(name)


def _sort_documents(contents: Contents, name: str, content: bytes) -> None:
    for document in read_documents(name, content):
        if isinstance(document, Mapping) and (kind := _kind(name, document)):
            contents.of_kind(kind).append((name, document))
        elif document is not None and name not in contents.others:
            contents.others.append(name)


def _kind(name: str, document: Mapping) -> str | None:
    for key, kind in MARKING_KEYS.items():
        # A schema fragment may well have a property called `protocol`, but not with a name.
        if key in document and not isinstance(document[key], Mapping):
            return kind
    named = PurePosixPath(name).stem.lower() == "audition"
    return "manifest" if named or (document and document.keys() <= set(MANIFEST_KEYS)) else None
