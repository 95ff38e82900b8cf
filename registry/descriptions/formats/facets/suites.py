"""A facet's second level: a suite as XML, key for key as in the native YAML."""

import json
from decimal import Decimal
from typing import Any

from lxml import etree

from registry.descriptions.files import xml
from registry.descriptions.files.documents import Mapping, Sequence, plain_value
from registry.descriptions.files.xml import Element
from registry.descriptions.formats.agreements.elements import name_of
from registry.descriptions.problems import Place, SpecificationError
from registry.descriptions.values.validity import written

NAMESPACE = "urn:audition:facet:1"
FACET_ROOT = xml.qualified(NAMESPACE, "Facet")
SUITE_ROOT = xml.qualified(NAMESPACE, "TestSuite")
# For each element that holds keys: the key that is its `name`, and the key and tag of its parts.
LEVELS = {
    "TestSuite": ("suite", "cases", "TestCase"),
    "TestCase": ("case", "steps", "Step"),
    "Step": ("call", "", ""),
}
EVALUATED = ("inputs", "answer", "headers")  # where a text that starts with `=` is symbolic


def suite_element(document: dict[str, Any]) -> Element:
    """`document` is a valid native suite."""
    root = etree.Element(SUITE_ROOT, nsmap={None: NAMESPACE})
    _write_level(root, document)
    return root


def suite_document(file: str, root: Element) -> Mapping:
    """What `read_suite` takes, with the lines of the XML."""
    naming, parts_key, part = LEVELS[name_of(root)]
    document, parts = Mapping(root.sourceline or 0), Sequence(root.sourceline or 0)
    if root.get("name") is not None:
        document[naming] = _name(file, root)
    for child in root:
        if name_of(child) == part:
            parts.append(suite_document(file, child))
            parts.lines.append(child.sourceline or 0)
        else:
            document[name_of(child)] = _read_value(file, child)
            document.lines[name_of(child)] = child.sourceline or 0
    if parts_key:
        document[parts_key] = parts
    return document


def _child(parent: Element, tag: str) -> Element:
    return etree.SubElement(parent, xml.qualified(NAMESPACE, tag))


def _write_level(element: Element, keys: dict[str, Any]) -> None:
    naming, parts_key, part = LEVELS[name_of(element)]
    for key, value in keys.items():
        if key == naming:
            _set_name(element, written(value))
        elif key != parts_key:
            _write_value(_child(element, key), value, key)
    for each in keys.get(parts_key) or ():
        _write_level(_child(element, part), each)


def _write_value(element: Element, value: Any, key: str) -> None:
    if isinstance(value, dict):
        element.set("type", "record")
        for name, each in value.items():
            field = _child(element, "param" if name_of(element) == "inputs" else "field")
            _set_name(field, name)
            _write_value(field, each, key)
    elif isinstance(value, list):
        element.set("type", "list")
        for each in value:
            _write_value(_child(element, "item"), each, key)
    else:
        _write_scalar(element, value, key in EVALUATED)


def _write_scalar(element: Element, value: Any, is_evaluated: bool) -> None:
    text = written(value)
    if is_evaluated:
        element.set("evaluation", "symbolic" if text.startswith("=") else "literal")
        text = text.removeprefix("=")
    if not isinstance(value, str):
        kinds = {type(None): "null", bool: "boolean", int: "number", Decimal: "number"}
        element.set("type", kinds[type(value)])
    elif not text.replace("\n", "").replace("\t", "").isprintable():  # XML cannot hold them all
        element.set("type", "escaped")
        text = json.dumps(text)
    element.text = text


def _set_name(element: Element, name: str) -> None:
    element.set("name", name if name.isprintable() else json.dumps(name))
    if not name.isprintable():
        element.set("escaped", "name")


def _name(file: str, element: Element) -> str:
    name = element.get("name", "")
    return _unescaped(file, element, name) if element.get("escaped") else name


def _read_value(file: str, element: Element) -> Any:
    line, kind = element.sourceline or 0, element.get("type", "record" if len(element) else "text")
    if kind == "record":
        record = Mapping(line)
        for field in element:
            record[_name(file, field)] = _read_value(file, field)
            record.lines[_name(file, field)] = field.sourceline or 0
        return record
    if kind == "list":
        items = Sequence(line)
        items.extend(_read_value(file, each) for each in element)
        items.lines.extend(each.sourceline or 0 for each in element)
        return items
    return _read_scalar(file, element, kind)


def _read_scalar(file: str, element: Element, kind: str) -> Any:
    text = element.text or ""
    if kind in ("text", "escaped"):
        text = _unescaped(file, element, text) if kind == "escaped" else text
        if element.get("evaluation") == "symbolic":
            return f"={text}"
        return f"={text!r}" if element.get("evaluation") and text.startswith("=") else text
    value = plain_value(text.strip())
    if kind not in ("null", "boolean", "number") or isinstance(value, str):
        message = f"'{text}' is not of the type '{kind}'. Correct it, or remove its 'type'."
        raise SpecificationError.at(Place(file, element.sourceline), message)
    return value


def _unescaped(file: str, element: Element, text: str) -> str:
    try:
        return str(json.loads(text))
    except (ValueError, RecursionError) as error:
        message = "an escaped text is written as a JSON string, in double quotes."
        raise SpecificationError.at(Place(file, element.sourceline), message) from error
