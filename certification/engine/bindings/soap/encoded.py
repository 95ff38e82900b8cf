"""SOAP encoding, whose messages no XML Schema validator can judge."""

from copy import deepcopy

from certification.engine.bindings.soap.reader import XSI_NIL, XSI_TYPE
from registry.descriptions.files.xml import Element, local, qualified, resolve, tag_of
from registry.descriptions.formats.xsd.model import TYPE, EncodedArray, Family, XmlRecord
from registry.descriptions.formats.xsd.nodes import SOAP12_ENCODING
from registry.descriptions.values.shapes import Anything, Many, Shape, Value
from registry.descriptions.values.validity import violation

ID, REF = qualified(SOAP12_ENCODING, "id"), qualified(SOAP12_ENCODING, "ref")
MOST_COPIED = 200_000


def inline_references(envelope: Element, top: Element) -> str:
    """Copies each multi-reference value to where it is used. Says which reference dangles, if any.

    A value that holds itself reads as nil the second time, and so does all past `MOST_COPIED`.
    """
    targets = {key: each for each in envelope.iter() if (key := each.get("id") or each.get(ID))}
    waiting, copied = [(top, frozenset[str]())], 0
    while waiting:
        element, around = waiting.pop()
        reference = element.get("href", "")
        if key := reference[1:] if reference.startswith("#") else element.get(REF, "").lstrip("#"):
            if key not in targets:
                return f"{local(tag_of(element))}: no value has the id '{key}'"
            if key in around or copied > MOST_COPIED:
                element.set(XSI_NIL, "true")
                continue
            copied += _fill(element, targets[key])
            around |= {key}
        elif reference:  # an attachment or another resource
            element.set(XSI_NIL, "true")
        waiting += ((child, around) for child in element)
    return ""


def _fill(accessor: Element, value: Element) -> int:
    accessor.attrib.clear()
    accessor.text = value.text
    accessor[:] = [deepcopy(child) for child in value]
    count = 0
    for original, copy in zip(list(value.iter()), accessor.iter(), strict=False):
        count += 1
        for key, text in original.items():
            if key not in ("id", ID):  # a copy leaves the declaration of a type's prefix behind
                copy.set(key, resolve(original, text) if key == XSI_TYPE else text)
    return count


def encoded_breach(shape: Shape, value: Value, path: str) -> str:
    """Judges values and names only: the encoding lets any member be nil, absent or out of order."""
    if value is None or isinstance(shape, Anything):
        return ""
    if isinstance(shape, Family):
        shape = shape.members.get(value.get(TYPE), shape.base)
    if isinstance(shape, XmlRecord):
        for name, each in value.items():
            if field := shape.fields.get(name):
                if breach := encoded_breach(field.shape, each, f"{path}/{name}"):
                    return breach
            elif not shape.open:
                return f"{path}/{name}: this element is not expected here"
        return ""
    if isinstance(shape, EncodedArray) or (isinstance(shape, Many) and isinstance(value, list)):
        return next(filter(None, (encoded_breach(shape.item, each, path) for each in value)), "")
    cause = violation(shape, value)
    return cause and f"{path}: {cause}"
