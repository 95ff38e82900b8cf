"""An element of a schema or WSDL, with what its file says about the names in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from registry.descriptions.files.xml import Element, local, namespace_of, qualified, resolve
from registry.descriptions.problems import Place, Problem

XSD = "http://www.w3.org/2001/XMLSchema"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
SOAP_ENCODING = "http://schemas.xmlsoap.org/soap/encoding/"
SOAP12_ENCODING = "http://www.w3.org/2003/05/soap-encoding"
ENCODINGS = (SOAP_ENCODING, SOAP12_ENCODING)
XSD_DRAFTS = ("http://www.w3.org/1999/XMLSchema", "http://www.w3.org/2000/10/XMLSchema")
SCHEMA_TAGS = tuple(qualified(namespace, "schema") for namespace in (XSD, *XSD_DRAFTS))
DRAFT_TYPES = {"timeInstant": "dateTime", "ur-type": "anyType", "uriReference": "anyURI"}
ANY_TYPE = qualified(XSD, "anyType")


@dataclass(frozen=True, eq=False, slots=True)
class Source:
    """One schema or WSDL. A `chameleon` took its namespace from the schema that includes it."""

    file: str
    root: Element
    namespace: str
    chameleon: bool = False


class Node(NamedTuple):
    element: Element
    source: Source

    @property
    def kind(self) -> str:
        return local(str(self.element.tag))

    @property
    def name(self) -> str:
        return self.element.get("name", "").strip()

    @property
    def place(self) -> Place:
        return Place(self.source.file, self.element.sourceline)

    @property
    def documentation(self) -> str:
        found = self.child("annotation", "documentation")
        if found and found.kind == "annotation":
            found = found.child("documentation")
        if found is None:
            return ""
        return " ".join(etree.tostring(found.element, method="text", encoding=str).split())

    @property
    def occurs(self) -> tuple[int, int | None]:
        low, high = self.get("minOccurs"), self.get("maxOccurs") or "1"
        return int(low) if is_count(low) else 1, int(high) if is_count(high) else None

    @property
    def tag(self) -> str:
        """The name on the wire of the element or attribute that this declares."""
        parent = self.element.getparent()
        form = self.get("form") or self.source.root.get(f"{self.kind}FormDefault")
        is_qualified = form == "qualified" or parent is self.source.root
        return qualified(self.source.namespace if is_qualified else "", self.name)

    def get(self, attribute: str) -> str:
        return self.element.get(attribute, "").strip()

    def says(self, attribute: str) -> bool:
        return self.get(attribute) in ("true", "1")

    def problem(self, message: str, rule: str = "") -> Problem:
        return Problem(self.place, message, rule)

    def children(self, *kinds: str) -> list["Node"]:
        """Those in this node's own namespace, of any kind if none is given."""
        element, source = self
        if not len(element):
            return []
        found = element.iterchildren(*_siblings(str(element.tag), kinds))
        return [Node(each, source) for each in found]

    def child(self, *kinds: str) -> "Node | None":
        if len(self.element):
            for child in self.element.iterchildren(*_siblings(str(self.element.tag), kinds)):
                return Node(child, self.source)
        return None

    def descendants(self, *tags: str) -> Iterator["Node"]:
        return (Node(each, self.source) for each in self.element.iterdescendants(*tags))

    def reference(self, attribute: str) -> str:
        """The qualified name that an attribute holds; empty when it is absent."""
        text = self.element.get(attribute, "").strip()
        return text and self.resolve(text)

    def resolve(self, text: str) -> str:
        name = resolve(self.element, text)
        namespace = namespace_of(name)
        if namespace in XSD_DRAFTS:
            return qualified(XSD, DRAFT_TYPES.get(local(name), local(name)))
        if self.source.chameleon and not namespace:
            return qualified(self.source.namespace, name)
        return name


@lru_cache(maxsize=512)
def _siblings(tag: str, kinds: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(f"{{{namespace_of(tag)}}}{kind}" for kind in kinds or "*")


def is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 20
