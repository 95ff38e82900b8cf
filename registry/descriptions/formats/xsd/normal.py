"""Writes a component again in the one plain form that libxml2 is sure to read as it was meant.

Real schemas lack imports, spread a namespace over files and mix in drafts of the standard. Here
each component is one line with every name resolved, so an error's line names the component.
"""

import re
from enum import IntEnum
from xml.sax.saxutils import quoteattr

from registry.descriptions.files.xml import XML, local, namespace_of
from registry.descriptions.formats.xsd.arrays import ARRAYS, is_array
from registry.descriptions.formats.xsd.builtins import BUILT_IN, built_in
from registry.descriptions.formats.xsd.nodes import XSD, Node
from registry.descriptions.formats.xsd.references import POINTERS

ANY_CONTENT = (
    '<xs:sequence><xs:any processContents="skip" minOccurs="0" maxOccurs="unbounded"/>'
    "</xs:sequence>"
)
ANY_ATTRIBUTES = '<xs:anyAttribute processContents="skip"/>'
LOOSE = {
    "complexType": (' mixed="true"', ANY_CONTENT + ANY_ATTRIBUTES),
    "simpleType": ("", '<xs:restriction base="xs:string"/>'),
    "element": (' nillable="true"', ""),
    "attribute": ("", ""),
    "group": ("", ANY_CONTENT),
    "attributeGroup": ("", ANY_ATTRIBUTES),
}
# Annotations, and what only XML Schema 1.1 has.
SKIPPED = {"annotation", "assert", "assertion", "alternative", "openContent", "explicitTimezone"}
FRILLS = {"pattern", "unique", "key", "keyref"}
KEPT = {
    *("name", "value", "fixed", "default", "use", "mixed", "nillable", "abstract", "block"),
    *("minOccurs", "maxOccurs", "namespace", "processContents"),
}
MOST_OCCURRENCES = 1 << 29
PREFIXED = re.compile(r"[^\W\d][\w.-]*:(?:[^\W\d][\w.-]*|\*)")


class Strictness(IntEnum):
    WHOLE = 0
    PLAIN = 1  # without patterns, defaults and identity constraints
    LOOSE = 2  # anything goes


class NormalForm:
    def __init__(self) -> None:
        self.prefixes = {XSD: "xs", XML: "xml"}

    def component(self, name: str, node: Node, strictness: Strictness) -> str:
        if strictness is Strictness.LOOSE or is_array(node):
            return _loose(node.kind, f" name={quoteattr(local(name))}")
        return self._node(node, strictness is Strictness.PLAIN, local(name))

    def name(self, name: str) -> str:
        namespace = namespace_of(name)
        if not namespace:
            return name
        return f"{self.prefixes.setdefault(namespace, f'n{len(self.prefixes)}')}:{local(name)}"

    def type_name(self, name: str) -> str:
        if shape := built_in(name):
            return f"xs:{local(name) if local(name) in BUILT_IN else shape.name}"
        return "xs:anyType" if name in ARRAYS else self.name(name)

    def _node(self, node: Node, plain: bool, global_name: str = "") -> str:
        kind = node.kind
        if kind in SKIPPED or (plain and kind in FRILLS):
            return ""
        if kind == "complexType" and is_array(node):
            return _loose(kind, "")
        attributes = self._attributes(node, kind, global_name)
        if plain:
            attributes.pop("default", None)
        if kind == "element" and attributes.get("ref", "").startswith("xs:"):
            del attributes["ref"]
            kind, attributes = "any", {**attributes, "namespace": XSD, "processContents": "skip"}
        inner = "".join([self._node(child, plain) for child in node.children()])
        if kind == "complexContent" and not node.child("extension", "restriction"):
            return inner
        written = "".join([f" {key}={quoteattr(value)}" for key, value in attributes.items()])
        return f"<xs:{kind}{written}>{inner}</xs:{kind}>"

    def _attributes(self, node: Node, kind: str, global_name: str) -> dict[str, str]:
        found = {}
        for key, text in node.element.items():
            if key in KEPT:
                found[key] = text if key in ("value", "fixed", "default") else text.strip()
            elif key in POINTERS or key == "refer":
                write = (
                    self.name if key in ("ref", "refer", "substitutionGroup") else self.type_name
                )
                found[key] = " ".join(write(node.resolve(word)) for word in text.split())
            elif key == "xpath":
                found[key] = PREFIXED.sub(lambda step: self.name(node.resolve(step[0])), text)
        if global_name:
            found["name"] = global_name
            for key in ("minOccurs", "maxOccurs", "use"):
                found.pop(key, None)
        elif kind in ("element", "attribute") and "name" in found:
            found["form"] = "qualified" if namespace_of(node.tag) else "unqualified"
        elif kind in ("any", "anyAttribute") and found.get("processContents") != "skip":
            # A service may well hold the schema that a strict wildcard asks for; we do not.
            found["processContents"] = "lax"
        elif kind == "restriction" and found.get("base") == "xs:anyURI":
            found["base"] = "xs:token"  # libxml2 parses URIs, and more strictly than the standard
        elif kind == "enumeration" and PREFIXED.fullmatch(found.get("value", "")):
            found |= _prefix_in(node, found["value"])
        if "maxOccurs" in found and (node.occurs[1] or 0) > MOST_OCCURRENCES:
            found["maxOccurs"] = "unbounded"
        return found


def _prefix_in(node: Node, value: str) -> dict[str, str]:
    """The value may be a qualified name, which needs its prefix declared."""
    prefix = value.partition(":")[0]
    namespace = node.element.nsmap.get(prefix)
    return {f"xmlns:{prefix}": namespace} if namespace and prefix != "xs" else {}


def _loose(kind: str, name: str) -> str:
    attributes, content = LOOSE[kind]
    return f"<xs:{kind}{name}{attributes}>{content}</xs:{kind}>"
