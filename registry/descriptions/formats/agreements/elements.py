"""Reads XML by local names, since agreements in the wild disagree on namespaces."""

from registry.descriptions.files.xml import Element, local, tag_of

XSI_TYPE = "{http://www.w3.org/2001/XMLSchema-instance}type"


def name_of(element: Element) -> str:
    return local(tag_of(element))


def attribute(element: Element | None, name: str) -> str:
    """In any namespace and letter case."""
    pairs = element.attrib.items() if element is not None else ()
    return next((str(v).strip() for k, v in pairs if local(str(k)).lower() == name.lower()), "")


def words_in(element: Element | None) -> str:
    return "" if element is None else " ".join(" ".join(map(str, element.itertext())).split())


def text_at(element: Element | None, name: str) -> str:
    return "" if element is None else words_in(element.find(f"{{*}}{name}"))


def type_of(element: Element) -> str:
    return (element.get(XSI_TYPE) or element.get("type") or "").rpartition(":")[2].strip()
