"""XPath 2.0 after `declare namespace` lines, with nothing that reaches outside the message."""

import re
from functools import lru_cache
from typing import Any, cast

from elementpath import ElementPathError, XPath2Parser, XPathContext, XPathNode, XPathToken
from lxml import etree

from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.wording import clipped
from registry.descriptions.xml import Element, parser

DECLARATION = re.compile(
    r"""\s*declare\s+(?:namespace\s+([\w.-]+)\s*=|default\s+element\s+namespace)"""
    r"""\s*(["'])(.*?)\2\s*;?"""
)
PREFIX = re.compile(r"(?<![\w.-])([^\W\d][\w.-]*):(?=[\w*])")
# `to` is left out because one range can fill the memory.
WITHHELD = ("doc", "doc-available", "collection", "to")
FAILURES = (ElementPathError, ValueError, ArithmeticError, TypeError, LookupError, RecursionError)

Namespaces = tuple[tuple[str, str], ...]


class Parser(XPath2Parser):
    symbol_table = {k: v for k, v in XPath2Parser.symbol_table.items() if k not in WITHHELD}


def root_of(text: str) -> Element | None:
    try:
        root = etree.fromstring(text.strip().encode(errors="replace"), parser("utf-8"))
    except etree.XMLSyntaxError:
        return None
    return None if root.getroottree().docinfo.internalDTD is not None else root


def verify(path: str) -> None:
    """An undeclared prefix passes, since the message may declare it."""
    unknown = (each for each in PREFIX.findall(path) if each not in Parser.DEFAULT_NAMESPACES)
    _compiled(path, tuple((each, "urn:unknown") for each in unknown))


def select_xml(text: str, path: str) -> list[Any]:
    if not text.strip():
        return []
    if (root := root_of(text)) is None:
        raise Undefined(f"the XPath '{shown(path)}' is put to a message that is not XML")
    return select_in(root, path)


def select_in(root: Element, path: str) -> list[Any]:
    token = _compiled(path, _prefixes(root))
    try:
        found = token.select(XPathContext(cast(Any, root.getroottree())))
        return [_plain(token, each) for each in found]
    except FAILURES as error:
        raise Undefined(f"the XPath '{shown(path)}' cannot be worked out: {error}") from error


def shown(path: str) -> str:
    return clipped(" ".join(DECLARATION.sub("", path).split()), 120)


def _plain(token: XPathToken, item: Any) -> Any:
    if isinstance(item, XPathNode):
        if isinstance(item.value, etree._ElementTree):
            return item.value.getroot()
        if isinstance(item.value, etree._Element):
            return item.value
    return token.string_value(item)


def _prefixes(root: Element) -> Namespaces:
    """The message's own. Like SoapUI, this calls its default namespaces ns1, ns2 and so on."""
    declared = dict.fromkeys(pair for each in root.iter() for pair in each.nsmap.items())
    named = {prefix: uri for prefix, uri in reversed(declared) if prefix}
    unnamed = [uri for prefix, uri in declared if uri and not prefix and uri not in named.values()]
    return tuple(({f"ns{n}": uri for n, uri in enumerate(unnamed, 1)} | named).items())


@lru_cache(maxsize=1024)
def _compiled(path: str, fallback: Namespaces) -> XPathToken:
    namespaces, start = dict(fallback), 0
    while declaration := DECLARATION.match(path, start):
        namespaces[declaration[1] or ""], start = declaration[3], declaration.end()
    try:
        return Parser(namespaces).parse(path[start:].strip())
    except FAILURES as error:
        raise Undefined(f"the XPath '{shown(path)}' cannot be read: {error}") from error
