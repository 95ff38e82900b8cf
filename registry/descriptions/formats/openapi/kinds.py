"""Each kind of shape, with room for the rules that only JSON Schema has."""

from dataclasses import dataclass

from registry.descriptions.formats.openapi.keywords import Schema
from registry.descriptions.values.shapes import (
    Anything,
    Field,
    Flag,
    Many,
    Number,
    OneOf,
    Particular,
    Record,
    Temporal,
    Text,
)


@dataclass(eq=False, kw_only=True)
class JsonAnything(Anything, Particular):
    pass


@dataclass(eq=False, kw_only=True)
class JsonFlag(Flag, Particular):
    pass


@dataclass(eq=False, kw_only=True)
class JsonText(Text, Particular):
    pass


@dataclass(eq=False, kw_only=True)
class JsonNumber(Number, Particular):
    pass


@dataclass(eq=False, kw_only=True)
class JsonTemporal(Temporal, Particular):
    pass


@dataclass(eq=False, kw_only=True)
class JsonMany(Many, Particular):
    item_schemas: list[Schema]


@dataclass(eq=False, kw_only=True)
class JsonOneOf(OneOf, Particular):
    pass


@dataclass(eq=False, kw_only=True)
class JsonRecord(Record, Particular):
    pass


@dataclass(eq=False, kw_only=True)
class Property(Field):
    schemas: list[Schema]
