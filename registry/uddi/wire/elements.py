"""Reading and making UDDI's elements."""

import re

from lxml import etree
from lxml.builder import ElementMaker

from registry.descriptions.files.xml import XML, local, parser, qualified, tag_of
from registry.descriptions.files.xml import Element as Element

UDDI = "urn:uddi-org:api_v3"
DSIG = "http://www.w3.org/2000/09/xmldsig#"
SIGNATURE = qualified(DSIG, "Signature")
LANGUAGE = qualified(XML, "lang")
BLANKS = re.compile(r"[ \t\r\n]+")
NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
LONGEST_TEXT = 255

U = ElementMaker(namespace=UDDI, nsmap={None: UDDI})


def name_of(element: Element) -> str:
    return local(tag_of(element))


def find(element: Element, path: str) -> Element | None:
    return element.find(path, {"": UDDI})


def every(element: Element | None, path: str) -> list[Element]:
    return [] if element is None else element.findall(path, {"": UDDI})


def texts(element: Element, path: str) -> list[str]:
    return [each.text or "" for each in every(element, path)]


def text(element: Element, path: str) -> str:
    return next(iter(texts(element, path)), "")


def is_signed(element: Element) -> bool:
    return element.find(SIGNATURE) is not None


def wrapped(name: str, children: list[Element]) -> list[Element]:
    """UDDI's containers may not be empty."""
    return [U(name, *children)] if children else []


def reference(system: str, value: str, name: str = "") -> Element:
    return U.keyedReference(tModelKey=system, keyName=fitted(name), keyValue=fitted(value))


def collapsed(value: str) -> str:
    return BLANKS.sub(" ", value).strip(" ")


def fitted(value: str, longest: int = LONGEST_TEXT) -> str:
    """Text from elsewhere in the portal, as UDDI can hold it."""
    return collapsed(NOT_IN_XML.sub(" ", value))[:longest].rstrip(" ")


def to_text(element: Element) -> str:
    return etree.tostring(element, encoding="unicode", with_tail=False)


def from_text(document: str) -> Element:
    return etree.fromstring(document, parser())
