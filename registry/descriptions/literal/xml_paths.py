"""XPath 2.0 after `declare namespace` lines, with nothing that reaches outside the message."""

import json
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any, cast

from elementpath import ElementPathError, XPath2Parser, XPathContext, XPathNode, XPathToken
from lxml import etree

from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.files.xml import Element, parser
from registry.descriptions.literal.json_paths import Number
from registry.descriptions.literal.json_view import NAMESPACE, View
from registry.descriptions.wording import clipped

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
    _compiled(path, _all_bound(path, "urn:unknown"))


def _all_bound(path: str, namespace: str) -> Namespaces:
    prefixes = PREFIX.findall(path)
    return tuple((each, namespace) for each in prefixes if each not in Parser.DEFAULT_NAMESPACES)


def select_xml(text: str, path: str) -> list[Any]:
    if not text.strip():
        return []
    root = root_of(text)
    return _select_in_json(text, path) if root is None else select_in(root, path)


def _select_in_json(text: str, path: str) -> list[Any]:
    """SoapUI takes the namespace from the endpoint, so here every prefix fits."""
    bare = DECLARATION.sub("", path).strip().removesuffix("/text()")
    try:
        view = View(
            json.loads(text, parse_float=Number), "Fault" if "Fault" in bare else "Response"
        )
    except (ValueError, RecursionError):
        raise Undefined(f"the XPath '{shown(path)}' is put to a text that is not XML") from None
    found = select_in(view.root, bare, (*_all_bound(bare, NAMESPACE), ("", NAMESPACE)))
    values = [view.values[each] if isinstance(each, etree._Element) else each for each in found]
    is_unsure = not view.is_whole and [*map(str, values)] in ([], ["0"], ["false"])
    if is_unsure or any(isinstance(each, dict | list) for each in values):
        raise Undefined(f"the XPath '{shown(path)}' cannot be put to this JSON. Use a JSONPath")
    return ["" if each is None else each for each in values]


def select_in(root: Element, path: str, namespaces: Namespaces = ()) -> list[Any]:
    token = _compiled(path, namespaces or _prefixes(root))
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
    text = token.string_value(item)
    # A sum is the same whether it is written 2 or, as SoapUI does, 2.0.
    return Number(text) if isinstance(item, float | Decimal) else text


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
