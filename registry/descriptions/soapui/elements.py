"""Reads the elements of a project file, whichever namespace its version put them in."""

from lxml import etree

from registry.descriptions.xml import Element, parser


class Unrunnable(Exception):
    """Its text completes "Not tested: ..."."""


def children(parent: Element | None, name: str) -> list[Element]:
    return [] if parent is None else list(parent.iterchildren(f"{{*}}{name}"))


def child(parent: Element | None, name: str) -> Element | None:
    return next(iter(children(parent, name)), None)


def text(parent: Element | None, name: str) -> str:
    found = child(parent, name)
    return "" if found is None else found.text or ""


def name_of(element: Element) -> str:
    return element.get("name", "")


def is_on(element: Element, attribute: str, default: bool = False) -> bool:
    return element.get(attribute, str(default).lower()) in ("true", "1")


def enabled(elements: list[Element]) -> list[Element]:
    return [each for each in elements if not is_on(each, "disabled")]


def entries(holder: Element | None) -> dict[str, str]:
    """A map that SoapUI saved as `entry` elements, or as the text of such elements."""
    if holder is not None and not len(holder) and (holder.text or "").strip():
        try:
            holder = etree.fromstring((holder.text or "").strip().encode(), parser("utf-8"))
        except etree.XMLSyntaxError as error:
            raise Unrunnable("has headers or parameters that cannot be read") from error
    found = () if holder is None else holder.iter("{*}entry")
    return {each.get("key", ""): each.get("value", "") for each in found if each.get("key")}
