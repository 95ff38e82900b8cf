"""Reads the elements of a project file, whichever namespace its version put them in."""

from lxml import etree

from registry.descriptions.files.xml import Element, parser

HEADERS_SETTING = "com.eviware.soapui.impl.wsdl.WsdlRequest@request-headers"
REQUEST_STEPS = ("request", "restrequest", "httprequest")


class Unrunnable(Exception):
    """Its text goes on from the name of a step: "... is a script"."""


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


def config_of(step: Element) -> Element:
    if (config := child(step, "config")) is None:
        raise Unrunnable("has no settings")
    return config


def request_of(step: Element) -> Element:
    """The element that holds a request step's body, endpoint and assertions."""
    config = config_of(step)
    if step.get("type") == "httprequest":
        return config
    request = child(config, "request" if step.get("type") == "request" else "restRequest")
    if request is None:
        raise Unrunnable("has no request")
    return request


def properties_of(owner: Element | None) -> dict[str, str]:
    found = children(child(owner, "properties"), "property")
    return {text(each, "name"): text(each, "value") for each in found}


def headers_of(request: Element) -> dict[str, str]:
    settings = children(child(request, "settings"), "setting")
    return entries(next((each for each in settings if each.get("id") == HEADERS_SETTING), None))


def entries(holder: Element | None) -> dict[str, str]:
    """A map that SoapUI saved as `entry` elements, or as the text of such elements."""
    if holder is not None and not len(holder) and (holder.text or "").strip():
        try:
            holder = etree.fromstring((holder.text or "").strip().encode(), parser("utf-8"))
        except etree.XMLSyntaxError as error:
            raise Unrunnable("has headers or parameters that cannot be read") from error
    found = () if holder is None else holder.iter("{*}entry")
    return {each.get("key", ""): each.get("value", "") for each in found if each.get("key")}
