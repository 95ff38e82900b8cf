"""An interface cut down to what matching reads, small and plain enough to be stored."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from registry.descriptions.model.interface import Interface, Operation
from registry.descriptions.values.paths import fields_of
from registry.descriptions.values.shapes import (
    Field,
    Flag,
    Group,
    Many,
    Number,
    OneOf,
    Record,
    Shape,
    Temporal,
    Text,
)
from registry.descriptions.values.validity import written

Names: TypeAlias = tuple[str, ...]

DEEPEST = 5
MOST_LEAVES = 60  # of one message; deeper records then stay whole
MOST_VALUES = 40
INT, LONG = 2**31 - 1, 2**63 - 1


class Leaf(NamedTuple):
    """One value of a message, however deeply it is nested.

    `kind` is text, integer, number, flag, list, record, any, or a kind of moment. `detail` tells
    types of one kind apart, and `values` are those of an enumeration.
    """

    path: Names
    kind: str
    detail: str = ""
    required: bool = True
    values: Names = ()
    items: tuple["Leaf", ...] = ()

    @property
    def name(self) -> str:
        return ".".join(self.path) or "the result"


class Signature(NamedTuple):
    """`title` is the name as declared, which may recur in another port type."""

    name: str
    title: str
    inputs: tuple[Leaf, ...]
    outputs: tuple[Leaf, ...]
    faults: Names


def signatures_of(interface: Interface) -> list[Signature]:
    """Of the operations that can be called."""
    return [signature_of(each) for each in interface.operations.values() if not each.defect]


def signature_of(operation: Operation) -> Signature:
    inputs, outputs = leaves_of(operation.request), leaves_of(operation.response)
    return Signature(operation.name, operation.declared_name, inputs, outputs, operation.faults)


def stored(signatures: Sequence[Signature]) -> str:
    return json.dumps(signatures, separators=(",", ":"))


def restored(text: str) -> list[Signature]:
    return [
        Signature(name, title, _restored(inputs), _restored(outputs), tuple(faults))
        for name, title, inputs, outputs, faults in json.loads(text)
    ]


def _restored(plain: list[Any]) -> tuple[Leaf, ...]:
    return tuple(
        Leaf(tuple(path), kind, detail, required, tuple(values), _restored(items) if items else ())
        for path, kind, detail, required, values, items in plain
    )


def leaves_of(shape: Shape | None) -> tuple[Leaf, ...]:
    """As deep as the limit on leaves allows, but never less than the top level."""
    found: tuple[Leaf, ...] = ()
    for depth in range(1, DEEPEST + 1) if shape else ():
        deeper = tuple(_leaves(shape or Shape(), (), True, depth))
        if deeper == found or (found and _size(deeper) > MOST_LEAVES):
            break
        found = deeper
    return found


def _size(leaves: tuple[Leaf, ...]) -> int:
    return sum(1 + _size(each.items) for each in leaves)


def _leaves(shape: Shape, path: Names, required: bool, depth: int) -> Iterator[Leaf]:
    fields = fields_of(shape)
    if isinstance(shape, Many):
        items = tuple(_leaves(shape.item, (), True, depth - 1)) if depth >= 0 else ()
        yield Leaf(path, "list", required=required, items=items)
    elif fields and depth > 0:
        needed = _always_present(shape)
        for name, field in fields.items():
            yield from _leaves(field.shape, (*path, name), required and name in needed, depth - 1)
    elif fields or (isinstance(shape, Record) and shape.open and path):
        yield Leaf(path, "record", required=required)
    elif not isinstance(shape, Record):
        listed = shape.enumeration or ()
        values = tuple(sorted(map(written, listed))) if len(listed) <= MOST_VALUES else ()
        yield Leaf(path, *_type_of(shape), required, values)


def _always_present(shape: Shape) -> set[str]:
    if isinstance(shape, OneOf):
        records = [each for each in shape.alternatives if isinstance(each, Record)]
        return set.intersection(*map(_always_present, records)) if records else set()
    return (
        {each.name for each in needed_fields(shape.content)} if isinstance(shape, Record) else set()
    )


def needed_fields(group: Group) -> Iterator[Field]:
    for member in group.members if group.kind == "all" else ():
        if member.required:
            yield from needed_fields(member) if isinstance(member, Group) else [member]


def _type_of(shape: Shape) -> tuple[str, str]:
    if isinstance(shape, Number) and shape.fraction_digits == 0:
        top = LONG + 1 if shape.maximum is None else shape.maximum
        return "integer", "int" if top <= INT else "long" if top <= LONG else ""
    if isinstance(shape, Number):
        floating = shape.name if shape.name in ("float", "double") else ""
        return "number", floating if shape.floating else "decimal"
    if isinstance(shape, Text):
        return "text", "" if shape.format == "string" else shape.format
    if isinstance(shape, Temporal):
        return shape.kind, ""
    return "flag" if isinstance(shape, Flag) else "any", ""
