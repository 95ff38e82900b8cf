"""Checks a request against the grammar, which is turned into an XML Schema for that."""

import re
from collections.abc import Iterator
from functools import cache
from threading import Lock
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

from registry.descriptions.files.xml import XML
from registry.descriptions.formats.xsd.nodes import XSD
from registry.descriptions.formats.xsd.standard import standard_schema
from registry.uddi.wire import grammar
from registry.uddi.wire.elements import DSIG, UDDI, Element, collapsed, name_of
from registry.uddi.wire.errors import Code, UddiError

X = ElementMaker(namespace=XSD, nsmap={"x": XSD, "u": UDDI, "d": DSIG})
WORD = re.compile(r"[()|]|\w+[?*+]?")
ATTRIBUTE = re.compile(r"@(\w+)(\??)")
OCCURS = {
    "?": {"minOccurs": "0"},
    "+": {"maxOccurs": "unbounded"},
    "*": {"minOccurs": "0", "maxOccurs": "unbounded"},
}
VERBATIM = ("instanceParms", "cred")

_one_at_a_time = Lock()  # a schema has one log of errors


def validate(call: Element) -> None:
    with _one_at_a_time:
        if _schema().validate(call):
            return
        error = next(iter(_schema().error_log))
    cause = re.sub(r"\{[^{}]*\}(?=\w)", "", error.message)
    raise UddiError(Code.E_fatalError, f"Line {error.line} breaks the UDDI v3 schema. {cause}")


def normalise(call: Element) -> None:
    """Collapses white space and folds keys, as the standard asks. Signatures stay as they are."""
    for element in call.iter(f"{{{UDDI}}}*"):
        element.text = _normal(name_of(element), element.text or "") or None
        element.tail = None
        for name, value in element.items():
            if name.startswith("{") and not name.startswith(f"{{{XML}}}"):
                del element.attrib[name]  # an xsi:type, whose prefix would not be kept
            else:
                element.set(name, _normal(name, value))


def _normal(name: str, value: str) -> str:
    if name in VERBATIM:
        return value
    return collapsed(value).lower() if name in grammar.KEYS else collapsed(value)


class _Shipped(etree.Resolver):
    def resolve(self, url: Any, public_id: Any, context: Any) -> Any:
        namespace = {"dsig.xsd": DSIG, "xml.xsd": XML}.get(url)
        return self.resolve_string((namespace and standard_schema(namespace)) or b"", context)


@cache
def _schema() -> etree.XMLSchema:
    rules = grammar.STRUCTURES | grammar.CALLS | grammar.LEAVES
    schema = X.schema(
        X("import", namespace=DSIG, schemaLocation="dsig.xsd"),
        X("import", namespace=XML, schemaLocation="xml.xsd"),
        *map(_simple_type, (*grammar.LENGTHS, *grammar.PLAIN, *grammar.CHOICES)),
        *(_complex_type(name, rule) for name, rule in rules.items()),
        *(X.element(name=name, type=f"u:{name}") for name in rules),
        targetNamespace=UDDI,
    )
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(_Shipped())
    return etree.XMLSchema(etree.fromstring(etree.tostring(schema), parser))


def _simple_type(name: str) -> Element:
    if name in grammar.LENGTHS:
        base, least, most = grammar.LENGTHS[name]
        facets = [X.minLength(value=str(least)), X.maxLength(value=str(most))]
    else:
        base = grammar.PLAIN.get(name, "token")
        facets = [X.enumeration(value=each) for each in grammar.CHOICES.get(name, ())]
    return X.simpleType(X.restriction(*facets, base=f"x:{base}"), name=f"{name}Text")


def _complex_type(name: str, rule: str) -> Element:
    attributes = [
        X.attribute(ref="xml:lang")
        if each == "lang"
        else X.attribute(name=each, type=f"u:{each}Text", use="optional" if mark else "required")
        for each, mark in ATTRIBUTE.findall(rule)
    ]
    if name in grammar.LEAVES:
        content = X.simpleContent(X.extension(*attributes, base=f"u:{name}Text"))
        return X.complexType(content, name=name)
    words = iter(WORD.findall(ATTRIBUTE.sub("", rule)))
    return X.complexType(_group(words), *attributes, name=name)


def _group(words: Iterator[str]) -> Element:
    """Reads up to the closing bracket."""
    choice = X.choice(X.sequence())
    for word in words:
        if word == ")":
            break
        if word == "|":
            choice.append(X.sequence())
        else:
            choice[-1].append(_group(words) if word == "(" else _particle(word))
    return choice


def _particle(word: str) -> Element:
    name = word.rstrip("?*+")
    prefix = "d" if name == "Signature" else "u"
    return X.element(OCCURS.get(word[-1], {}), ref=f"{prefix}:{name}")
