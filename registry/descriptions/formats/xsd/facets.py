"""Narrows a simple type's shape by the facets of a restriction."""

import re
from dataclasses import replace
from decimal import Decimal
from typing import Any

from registry.descriptions.formats.xsd.builtins import BUILT_IN
from registry.descriptions.formats.xsd.lexical import parser_of
from registry.descriptions.formats.xsd.model import Family, XmlField, XmlRecord
from registry.descriptions.formats.xsd.nodes import Node, is_count
from registry.descriptions.formats.xsd.patterns import compiled
from registry.descriptions.values.moments import Moment
from registry.descriptions.values.shapes import (
    Anything,
    Group,
    Many,
    Number,
    OneOf,
    Scalar,
    Shape,
    Temporal,
    Text,
    Value,
)

BOUNDS = {
    "minInclusive": ("minimum", False),
    "minExclusive": ("minimum", True),
    "maxInclusive": ("maximum", False),
    "maxExclusive": ("maximum", True),
}
COUNTS: dict[type[Shape], dict[str, tuple[str, ...]]] = {
    Text: {
        "length": ("min_length", "max_length"),
        "minLength": ("min_length",),
        "maxLength": ("max_length",),
    },
    Many: {
        "length": ("min_items", "max_items"),
        "minLength": ("min_items",),
        "maxLength": ("max_items",),
    },
    Number: {"totalDigits": ("total_digits",), "fractionDigits": ("fraction_digits",)},
}
WORD = re.compile(r"^[^ \t\r\n]+\Z")
FORMAT_OF_WHITESPACE = {"replace": "normalizedString", "collapse": "token"}


def restricted(base: Shape, restriction: Node) -> Shape:
    changes: dict[str, Any] = {}
    patterns, listed = [], []
    for facet in restriction.children():
        if (kind := facet.kind) == "pattern":
            patterns.append(facet.element.get("value", ""))
        elif kind == "enumeration":
            listed.append(facet)
        else:
            changes |= _changes(base, kind, facet.get("value"))
    shape = replace(base, **changes)
    if patterns:
        shape = _patterned(shape, tuple(patterns))
    if listed:
        shape.enumeration = tuple(value_at(each, "value", shape) for each in listed)
    return shape


def value_at(node: Node, attribute: str, shape: Shape) -> Value:
    """The value that a schema spells in an attribute."""
    text = node.element.get(attribute, "")
    if isinstance(shape, Text) and shape.format in ("QName", "NOTATION"):
        return node.resolve(text)
    return parser_of(shape)(text)


def _changes(base: Shape, facet: str, text: str) -> dict[str, Any]:
    if facet in BOUNDS and isinstance(base, Number | Temporal):
        side, exclusive = BOUNDS[facet]
        bound = parser_of(base)(text)
        bound = Decimal(bound) if isinstance(bound, int) else bound
        if isinstance(bound, Moment) or (isinstance(bound, Decimal) and bound.is_finite()):
            return {side: bound, f"exclusive_{side}": exclusive}
    if facet == "whiteSpace" and isinstance(base, Text):
        is_loose = base.format in ("string", "normalizedString")
        return {"format": FORMAT_OF_WHITESPACE.get(text, base.format)} if is_loose else {}
    if is_count(text):
        return dict.fromkeys(COUNTS.get(type(base), {}).get(facet, ()), int(text))
    return {}


def _patterned(shape: Shape, patterns: tuple[str, ...]) -> Shape:
    if isinstance(shape, OneOf):
        members = tuple(_patterned(each, patterns) for each in shape.alternatives)
        return replace(shape, read_alternatives=lambda: members)
    pattern = compiled(patterns)
    if pattern and isinstance(shape, Scalar):
        return replace(shape, patterns=(*shape.patterns, pattern), respelled=True)
    if pattern and isinstance(shape, Many):  # the pattern spans the items, so only text can obey it
        return Text(name=shape.name, format="token", patterns=(pattern,))
    return shape


def with_fixed(shape: Shape, node: Node) -> Shape:
    if node.element.get("fixed") is None or isinstance(shape, Family):
        return shape
    if isinstance(shape, XmlRecord):
        members = tuple(
            replace(each, shape=with_fixed(each.shape, node))
            if isinstance(each, XmlField) and each.role == "text"
            else each
            for each in shape.content.members
        )
        return replace(shape, read_content=lambda: Group(members=members))
    shape = BUILT_IN["string"] if isinstance(shape, Anything) else shape
    return replace(shape, enumeration=(value_at(node, "fixed", shape),))


def as_word(item: Shape) -> Shape:
    """An item of a list is neither empty nor holds a blank."""
    if isinstance(item, Text) and not item.enumeration:
        is_free = item.format in ("string", "normalizedString", "token") and not item.patterns
        item = replace(item, min_length=max(item.min_length, 1))
        return replace(item, patterns=(WORD,)) if is_free else item
    return item
