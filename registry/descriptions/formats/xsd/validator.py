"""Compiles a WSDL's schemas for libxml2, once, leaving unchecked only what it cannot compile."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from threading import Lock
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from registry.descriptions.files.xml import XML, Element, local, namespace_of, qualified
from registry.descriptions.formats.xsd.complaints import complaint, plainly, unpadded
from registry.descriptions.formats.xsd.nodes import XSD
from registry.descriptions.formats.xsd.normal import NormalForm, Strictness
from registry.descriptions.formats.xsd.references import References, needs_no_definition
from registry.descriptions.formats.xsd.schemas import Key
from registry.descriptions.problems import Problem

PARTS = "urn:audition:parts"
ADDRESS = "audition:"
MAX_ROUNDS = 40
UNCHECKED = {
    Strictness.PLAIN: "Its patterns and identity constraints are not checked.",
    Strictness.LOOSE: "Its content is not checked.",
}


class Validator:
    """libxml2 validates only global elements, so each of the `part_types` gets one."""

    def __init__(self, references: References, part_types: Iterable[str]) -> None:
        self._references = references
        self._components = references.schemas.components
        self._part_types = part_types
        self._form = NormalForm()
        self._lock = Lock()  # a schema has one error log, which another thread would clear
        self._lines: dict[Key, str] = {}
        self._strictness: dict[Key, Strictness] = {}
        self._defects: list[Problem] = []
        self._causes: dict[Key, str] = {}

    def breach(self, element: Element, type_name: str = "") -> str:
        """How a global element, or any element taken to be of this type, is invalid."""
        with self._lock:
            schema = self._schema
            while not self._is_valid(element, type_name):
                if not unpadded(element, schema.error_log):
                    unchecked = {local(name) for _, name in self._strictness}
                    return complaint(element, schema.error_log, unchecked)
        return ""

    def _is_valid(self, element: Element, type_name: str) -> bool:
        if not type_name:
            return self._schema(element)
        tag, element.tag = element.tag, qualified(PARTS, self._part_tags[type_name])
        try:
            return self._schema(element)
        finally:
            element.tag = tag

    def problems(self) -> list[Problem]:
        """The defects, and what libxml2 refused to compile."""
        _ = self._schema
        return self._defects + [
            self._components[key].problem(
                f"{key[0]} '{local(key[1])}' is not valid XML Schema: {cause} "
                + UNCHECKED[self._strictness[key]]
            )
            for key, cause in self._causes.items()
        ]

    @cached_property
    def _part_tags(self) -> dict[str, str]:
        return {name: f"part{n}" for n, name in enumerate(dict.fromkeys(self._part_types))}

    @cached_property
    def _schema(self) -> etree.XMLSchema:
        self._write_components()
        for _ in range(MAX_ROUNDS):
            documents = self._documents()
            try:
                return self._compile(documents)
            except etree.XMLSchemaParseError as error:
                culprits = _culprits(error.error_log, list(documents.values()))
                for key, cause in (culprits or dict.fromkeys(self._lines, str(error))).items():
                    self._loosen(key, cause)
        for key in self._lines:
            self._loosen(key, "it depends on too many invalid definitions.", Strictness.LOOSE)
        return self._compile(self._documents())

    def _write_components(self) -> None:
        for name in self._part_tags:
            if not needs_no_definition(("type", name)):
                self._references.schemas.find("type", name)
        while unwritten := [key for key in self._components if key not in self._lines]:
            for key in unwritten:  # on the way, standard schemas add their components
                if defects := self._references.defects_in(key):
                    self._defects += defects
                    self._strictness[key] = Strictness.LOOSE
                self._write(key)

    def _write(self, key: Key) -> None:
        strictness = self._strictness.get(key, Strictness.WHOLE)
        self._lines[key] = self._form.component(key[1], self._components[key], strictness)

    def _loosen(self, key: Key, cause: str, least: Strictness = Strictness.PLAIN) -> None:
        if self._strictness.get(key) is Strictness.LOOSE:
            self._lines[key] = ""  # even its name is invalid
            return
        self._strictness[key] = Strictness.LOOSE if key in self._strictness else least
        self._causes[key] = plainly(cause)
        self._write(key)

    def _documents(self) -> dict[str, list[Key]]:
        keys = defaultdict(list)
        for key in self._lines:
            keys[namespace_of(key[1])].append(key)
        return keys

    def _compile(self, documents: dict[str, list[Key]]) -> etree.XMLSchema:
        parts = [
            f'<xs:element name="{tag}" nillable="true" type={quoteattr(self._part_type(name))}/>'
            for name, tag in self._part_tags.items()
        ]
        texts = {
            f"{ADDRESS}{n}": self._document(
                namespace, documents, map(self._lines.__getitem__, keys)
            )
            for n, (namespace, keys) in enumerate(documents.items())
        }
        parser = etree.XMLParser(no_network=True, resolve_entities=False, huge_tree=True)
        parser.resolvers.add(_FromMemory(texts))
        return etree.XMLSchema(etree.fromstring(self._document(PARTS, documents, parts), parser))

    def _part_type(self, name: str) -> str:
        is_known = self._lines.get(("type", name)) or needs_no_definition(("type", name))
        return self._form.type_name(name) if is_known else "xs:anyType"

    def _document(self, namespace: str, namespaces: Iterable[str], lines: Iterable[str]) -> str:
        head = [f"<xs:schema{_attribute('targetNamespace', namespace)}"]
        for each, prefix in self._form.prefixes.items():
            head.append(_attribute(f"xmlns:{prefix}", "" if each == XML else each))
        head.append(">")
        for n, each in enumerate(namespaces):
            location = _attribute("schemaLocation", f"{ADDRESS}{n}" if namespace == PARTS else "")
            if each not in (namespace, XSD):
                head.append(f"<xs:import{_attribute('namespace', each)}{location}/>")
        return "\n".join(["".join(head), *lines, "</xs:schema>"])


class _FromMemory(etree.Resolver):
    """Answers every address, so that libxml2 never looks for one itself."""

    def __init__(self, texts: dict[str, str]) -> None:
        super().__init__()
        self.texts = texts

    def resolve(self, url: str | None, public_id: str | None, context: Any, /) -> Any:
        return self.resolve_string(self.texts.get(url or "", "<none/>"), context, base_url=url)


def _attribute(name: str, value: str) -> str:
    return f" {name}={quoteattr(value)}" if value else ""


def _culprits(errors: Iterable[Any], documents: list[list[Key]]) -> dict[Key, str]:
    found: dict[Key, str] = {}
    for error in errors:
        number = (error.filename or "").removeprefix(ADDRESS)
        if number.isdecimal() and error.level >= etree.ErrorLevels.ERROR:
            keys = documents[int(number)]
            if 0 <= error.line - 2 < len(keys):
                found.setdefault(keys[error.line - 2], error.message)
    return found
