"""Spells names, types and values in Python. Others' text enters only as a literal, by `repr`."""

import keyword
import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from certification.engine.selection.signatures import DEEPEST, needed_fields
from registry.descriptions.formats.xsd.model import unused
from registry.descriptions.values.moments import Moment
from registry.descriptions.values.paths import fields_of
from registry.descriptions.values.shapes import (
    Flag,
    Many,
    Number,
    Record,
    Shape,
    Temporal,
    Text,
    Value,
)

MOMENTS = {"date": "date", "dateTime": "datetime", "time": "time"}
# A method or parameter of such a name would hide a type from the annotations that follow it.
RESERVED = ("self", "wire", "str", "int", "float", "bool", "list", "dict", *MOMENTS.values())
MOST_RECORDS = 200


def identifiers(names: Iterable[str]) -> dict[str, str]:
    """In snake case, and each different from the others."""
    found: dict[str, str] = {}
    for name in names:
        parted = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
        word = re.sub(r"[^a-z0-9]+", "_", parted).strip("_") or "value"
        word = f"n{word}" if word[0].isdigit() else word
        word += "_" * (keyword.iskeyword(word) or word in RESERVED)
        found[name] = unused(word, found.values())
    return found


def class_name(text: str, suffix: str) -> str:
    return identifiers([text])[text].title().replace("_", "") + suffix


def scalar_type(shape: Shape | None) -> str:
    if isinstance(shape, Number):
        return "int" if shape.fraction_digits == 0 else "float" if shape.floating else "Decimal"
    if isinstance(shape, Temporal):
        return MOMENTS.get(shape.kind, "Any")
    return "str" if isinstance(shape, Text) else "bool" if isinstance(shape, Flag) else "Any"


def form_of(shape: Shape | None, depth: int = DEEPEST) -> Any:
    """As a client's `converted` reads it. What needs no conversion is left out."""
    if isinstance(shape, Many):
        return [form_of(shape.item, depth - 1) if depth > 0 else None]
    if fields := fields_of(shape) if depth > 0 else {}:
        forms = {name: form_of(each.shape, depth - 1) for name, each in fields.items()}
        return {name: each for name, each in forms.items() if each}
    return None if (name := scalar_type(shape)) in ("str", "bool", "Any") else name


def literal(value: Value, shape: Shape | None = None) -> str:
    if isinstance(value, dict):
        shapes = {name: each.shape for name, each in fields_of(shape).items()}
        return (
            "{" + ", ".join(f"{k!r}: {literal(v, shapes.get(k))}" for k, v in value.items()) + "}"
        )
    if isinstance(value, list):
        item = shape.item if isinstance(shape, Many) else None
        return f"[{', '.join(literal(each, item) for each in value)}]"
    if isinstance(value, Moment) and value.kind in MOMENTS:
        text = value.text[:10] if value.kind == "date" else value.text
        return f"{MOMENTS[value.kind]}.fromisoformat({text!r})"
    if isinstance(value, Decimal) and scalar_type(shape) == "float":
        return repr(float(value)) if value.is_finite() else f"float({str(value)!r})"
    return repr(value.text if isinstance(value, Moment) else value)


class Types:
    """Gathers a `TypedDict` for each record that an annotation names."""

    def __init__(self) -> None:
        self.definitions: list[str] = []
        self._names: dict[Shape, str] = {}

    def annotation(self, shape: Shape | None, hint: str, depth: int = DEEPEST) -> str:
        if shape is None:
            return "None"
        if isinstance(shape, Many):
            return f"list[{self.annotation(shape.item, hint, depth - 1) if depth else 'Any'}]"
        if not fields_of(shape):
            return scalar_type(shape)
        if depth <= 0 or len(self._names) >= MOST_RECORDS:
            return "dict[str, Any]"
        return self._names.get(shape) or self._define(shape, hint, depth)

    def _define(self, shape: Shape, hint: str, depth: int) -> str:
        self._names[shape] = "dict[str, Any]"  # for a record within itself
        needed = {e.name for e in needed_fields(shape.content)} if isinstance(shape, Record) else ()
        lines = []
        for key, field in fields_of(shape).items():
            inner = self.annotation(field.shape, key, depth - 1)
            is_sure = key in needed and not field.nullable
            lines.append(f"    {key!r}: {inner if is_sure else f'NotRequired[{inner}]'},\n")
        name = self._names[shape] = unused(class_name(hint, "Fields"), self._names.values())
        self.definitions.append(f"{name} = TypedDict({name!r}, {{\n{''.join(lines)}}})")
        return name
