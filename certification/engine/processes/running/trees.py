"""The XML that variables and messages hold."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from certification.engine.bindings.soap.reader import XSI_NIL
from registry.descriptions.files.xml import Element, local, qualified, tag_of
from registry.descriptions.formats.bpel.xpath import Syntax
from registry.descriptions.formats.xsd.model import Family, XmlField, XmlRecord
from registry.descriptions.values.shapes import Shape

DEEPEST = 200
is_too_deep = etree.XPath(f"boolean({'/'.join('*' * DEEPEST)})")


@dataclass(frozen=True, slots=True)
class Datum:
    """One part of a variable. Its tree never changes: a copy makes a new one.

    `shadow` is the analysis's account of where the data came from. A `grown` tree was never
    given as a whole, but built up by copies into it.
    """

    element: Element
    shadow: Any = None
    is_grown: bool = False


Message: TypeAlias = dict[str, Datum]


class Step(NamedTuple):
    """To a child, or with `@` before the tag to an attribute. `position` counts from 1."""

    tag: str
    position: int | None = None

    def __str__(self) -> str:
        name = "@" * self.tag.startswith("@") + local(self.tag.lstrip("@"))
        return f"{name}[{self.position}]" if self.position else name


Steps: TypeAlias = tuple[Step, ...]


def rebuilt(source: Element, tag: str, parent: Element | None = None) -> Element:
    """A copy without default namespaces, into which unqualified children can safely be put.

    It keeps the prefixes that its values use, as `xsi:type` does.
    """
    values = (source.text or "", *source.attrib.values())
    used = {value.partition(":")[0].strip() for value in values if ":" in value}
    prefixes = {key: name for key, name in source.nsmap.items() if key in used} if used else None
    if parent is None:
        made = etree.Element(tag, dict(source.attrib), prefixes)
    else:
        made = etree.SubElement(parent, tag, dict(source.attrib), prefixes)
    made.text = source.text
    for child in source:
        rebuilt(child, tag_of(child), made).tail = child.tail
    return made


def holding(tag: str, text: str) -> Element:
    element = etree.Element(tag)
    element.text = text
    return element


def set_text(node: Any, text: str) -> None:
    """Of an element, or of an attribute or a text as XPath gives it."""
    if isinstance(node, Element):
        node.text, node[:] = text, []
        node.attrib.pop(XSI_NIL, None)
    elif node.is_attribute:
        node.getparent().set(node.attrname, text)
    else:
        setattr(node.getparent(), "tail" if node.is_tail else "text", text)


def text_of(value: object) -> str:
    """As XPath's `string()` has it."""
    if isinstance(value, list):
        return text_of(value[0]) if value else ""
    if isinstance(value, Element):
        return "".join(value.itertext())
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return format(Decimal(repr(value + 0.0)).normalize(), "f")
    return str(value)


def step_of(step: Syntax, namespaces: dict[str, str]) -> Step | None:
    """None unless it names a child or an attribute. Its predicates are not looked at."""
    separator, test = step.value
    prefix, _, name = test.lstrip("@").rpartition(":")
    is_named = name[:1].isalpha() or name.startswith("_")
    if separator != "/" or not is_named or "(" in name or (prefix and prefix not in namespaces):
        return None
    return Step("@" * test.startswith("@") + qualified(namespaces.get(prefix), name))


def record_of(shape: Shape | None) -> XmlRecord | None:
    shape = shape.base if isinstance(shape, Family) else shape
    return shape if isinstance(shape, XmlRecord) else None


def fields_at(shape: Shape | None, step: Step) -> list[XmlField]:
    """The fields that the schema declares for a step."""
    record, role = record_of(shape), "attribute" if step.tag.startswith("@") else "element"
    fields = record.xml_fields if record else []
    return [each for each in fields if each.role == role and each.tag == step.tag.lstrip("@")]


def grow(element: Element, shape: Shape, steps: list[Step]) -> None:
    """Makes the missing nodes of a path, in the schema's order, as far as the schema has them."""
    for step in steps:
        if not (fields := fields_at(shape, step)) or not (record := record_of(shape)):
            return
        if step.tag.startswith("@"):
            element.set(step.tag[1:], element.get(step.tag[1:], ""))
            return
        if (child := element.find(step.tag)) is None:
            tags = [each.tag for each in record.xml_fields]
            earlier = sum(each.tag in tags[: tags.index(step.tag)] for each in element)
            element.insert(earlier, child := etree.Element(step.tag))
        element, shape = child, fields[0].each
