"""Names and text as they are written into XML."""

import re

from certification.engine.bindings.soap.versions import Version
from registry.descriptions.files.xml import XML, local, namespace_of
from registry.descriptions.formats.xsd.nodes import XSD, XSI

# A parser would turn a bare carriage return into a line feed, and in an attribute any blank
# into a space.
IN_TEXT = re.compile("[&<>\x00-\x08\x0b-\x1f\ud800-\udfff]")
IN_ATTRIBUTE = re.compile('[&<>"\x00-\x1f\ud800-\udfff]')
NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
NOT_IN_NAME = re.compile(r"^(?![A-Za-z_À-ÖØ-öø-˿Ͱ-ͽͿ-\u1fff\u3001-\ud7ff])|[^\w.-]|[ª²³µ¹º¼-¾]")


def escaped(text: str) -> str:
    return IN_TEXT.sub(_reference, text)


def quoted(text: str) -> str:
    return f'"{IN_ATTRIBUTE.sub(_reference, text)}"'


def as_name(key: object) -> str:
    return NOT_IN_NAME.sub("_", str(key))


def _reference(found: re.Match[str]) -> str:
    return NAMED.get(found[0]) or f"&#{ord(found[0])};"


class Prefixes:
    """No default namespace is ever declared, so a name without a prefix has no namespace."""

    def __init__(self, version: Version) -> None:
        self._prefixes = {XML: "xml"}
        self._declarations: list[tuple[str, str]] = []
        known = {version.namespace: "soap", version.encoding: "enc", XSD: "xs", XSI: "xsi"}
        for namespace, prefix in known.items():
            self._add(namespace, prefix)

    def name(self, name: str) -> str:
        namespace = namespace_of(name)
        if not namespace:
            return name
        if namespace not in self._prefixes:
            self._add(namespace, f"ns{len(self._prefixes) - 4}")
        return f"{self._prefixes[namespace]}:{local(name)}"

    def declarations(self, markup: str) -> str:
        """Those that this markup needs."""
        return "".join([declaration for use, declaration in self._declarations if use in markup])

    def _add(self, namespace: str, prefix: str) -> None:
        self._prefixes[namespace] = prefix
        self._declarations.append((f"{prefix}:", f" xmlns:{prefix}={quoted(namespace)}"))
