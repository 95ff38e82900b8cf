"""The one XML parser, which never reads a DTD, an entity or the network, and XML's names.

A qualified name is text in lxml's spelling, `{namespace}local`.
"""

import re
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from registry.descriptions.problems import Place, SpecificationError

Element: TypeAlias = etree._Element

XML = "http://www.w3.org/XML/1998/namespace"
LATE_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?([ \t\r\n]+)(<\?xml\s[^>]*\?>)")
POSITION = re.compile(r",? line \d+, column \d+$")


@lru_cache(maxsize=32)
def parser(encoding: str | None = None, huge: bool = False) -> "etree.XMLParser[Element]":
    """`encoding` overrides the document's own. `huge` lifts the limits on depth and text size."""
    # Not `collect_ids=False`: libxml2 takes that as leave to load an external DTD.
    return etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=huge,
        remove_comments=True,
        remove_pis=True,
    )


def parse(name: str, content: bytes) -> Element:
    """The root of a user's file, without comments or processing instructions."""
    try:
        root = etree.fromstring(_declaration_first(content), parser())
    except etree.XMLSyntaxError as error:
        raise SpecificationError.at(Place(name, error.lineno), _refusal(error)) from error
    for entity in root.iter(etree.Entity):
        line = next(entity.iterancestors()).sourceline
        message = f"entities are never expanded. Write out the text of {entity.text} in its place."
        raise SpecificationError.at(Place(name, line), message)
    return root


def _declaration_first(content: bytes) -> bytes:
    """Templates and pasting put blanks before `<?xml`. Moved after it, they keep line numbers."""
    found = LATE_DECLARATION.match(content)
    return found[2] + found[1] + content[found.end() :] if found else content


def cause_of(error: etree.XMLSyntaxError) -> str:
    return POSITION.sub("", error.msg or "it is empty").strip().rstrip(".")


def is_past_limits(error: etree.XMLSyntaxError) -> bool:
    """Whether the parser gave up on XML that may be well-formed."""
    return "Excessive depth" in cause_of(error)


def _refusal(error: etree.XMLSyntaxError) -> str:
    cause = cause_of(error)
    if "amplification" in cause or "entity nesting" in cause:
        return "its entities expand to too much text. Write out their text in their place."
    if is_past_limits(error):
        return "this is nested more than 256 deep."
    return f"this is not well-formed XML: {cause}."


def qualified(namespace: str | None, name: str) -> str:
    return f"{{{namespace}}}{name}" if namespace else name


@lru_cache(maxsize=4_096)
def local(name: str) -> str:
    return name.rpartition("}")[2]


@lru_cache(maxsize=4_096)
def namespace_of(name: str) -> str:
    return name.rpartition("}")[0][1:]


def tag_of(element: Element) -> str:
    return str(element.tag)


def resolve(element: Element, text: str) -> str:
    """What `prefix:local` means at this element. With an undeclared prefix it stays as it is."""
    if text.startswith("{"):
        return text
    prefix, _, name = text.strip().rpartition(":")
    namespace = XML if prefix == "xml" else element.nsmap.get(prefix or None)
    return text.strip() if prefix and not namespace else qualified(namespace, name)
