"""Narrows an element's shape so that any value of it meets its identity constraints.

A shape cannot say that one field differs between items. So a list on a selector's path holds
distinct simple values, or else a single item. The validator still admits longer lists.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from registry.descriptions.files.xml import local
from registry.descriptions.formats.xsd.model import Family, Member, XmlField, XmlRecord
from registry.descriptions.formats.xsd.nodes import Node
from registry.descriptions.values.shapes import Group, Many, Scalar, Shape

Change = Callable[[XmlField], XmlField | None]
ANY_DEPTH = "//"
DEPTH_SEARCHED = 6


def constrained(shape: Shape, element: Node) -> Shape:
    for constraint in element.children("unique", "key", "keyref"):
        selector = constraint.child("selector")
        fields = [path for each in constraint.children("field") for path in _paths(each)]
        for path in _paths(selector) if selector else ():
            if constraint.kind == "keyref":
                for field in fields:
                    shape = _along(shape, path + field, _left_out, _left_out)
                continue
            shape = _along(shape, path, _single, _single if any(fields) else _distinct)
            for field in fields if constraint.kind == "key" else ():
                shape = _along(shape, path, _kept, partial(_holding, field))
    return shape


def _paths(node: Node) -> list[list[str]]:
    """Each alternative of the XPath, as local names."""
    paths = []
    for text in node.get("xpath").replace(" ", "").split("|"):
        steps = [step.rpartition(":")[2].lstrip("@") for step in text.split("/")]
        path = [step for step in steps if step not in ("", ".")]
        paths.append([ANY_DEPTH] * DEPTH_SEARCHED + path if text.startswith(".//") else path)
    return paths


def _along(shape: Shape, path: list[str], on_the_way: Change, at_the_end: Change) -> Shape:
    def changed(member: Member) -> Member | None:
        if isinstance(member, Group):
            return replace(member, members=tuple(filter(None, map(changed, member.members))))
        assert isinstance(member, XmlField)
        steps = [step for step in path if step != ANY_DEPTH]
        if member.role == "items":
            return on_the_way(_within(member, path, on_the_way, at_the_end))
        if steps and steps[0] in ("*", local(member.tag)):
            if len(steps) == 1:
                return at_the_end(member)
            return on_the_way(_within(member, steps[1:], on_the_way, at_the_end))
        if path[0] == ANY_DEPTH and isinstance(member.each, XmlRecord | Family):
            inner = _within(member, path[1:], on_the_way, at_the_end)
            return on_the_way(inner) if on_the_way is _single else inner
        return member

    if path and isinstance(shape, XmlRecord):
        members = partial(map, changed)
        return replace(
            shape,
            read_content=lambda: Group(members=(*filter(None, members(shape.content.members)),)),
        )
    if path and isinstance(shape, Family):
        narrow = partial(_along, path=path, on_the_way=on_the_way, at_the_end=at_the_end)
        return replace(shape, read_alternatives=lambda: tuple(map(narrow, shape.alternatives)))
    return shape


def _within(field: XmlField, path: list[str], on_the_way: Change, at_the_end: Change) -> XmlField:
    inner = _along(field.each, path, on_the_way, at_the_end)
    if field.repeats and isinstance(field.shape, Many):
        return replace(field, shape=replace(field.shape, item=inner))
    return replace(field, shape=inner)


def _kept(field: XmlField) -> XmlField:
    return field


def _single(field: XmlField) -> XmlField:
    if field.repeats and isinstance(field.shape, Many):
        return replace(field, shape=replace(field.shape, max_items=max(field.shape.min_items, 1)))
    return field


def _distinct(field: XmlField) -> XmlField:
    if isinstance(field.shape, Many) and isinstance(field.each, Scalar):
        return replace(field, shape=replace(field.shape, unique=True))
    return _single(field)


def _holding(key: list[str], field: XmlField) -> XmlField:
    return _within(field, key, _required, _required)


def _required(field: XmlField) -> XmlField:
    return replace(field, required=True, nullable=False)


def _left_out(field: XmlField) -> XmlField:
    """A reference that may be absent is kept from the generator, which knows no key to give."""
    if field.required:
        return field
    return replace(field, shape=replace(field.shape, enumeration=()), nullable=False)
