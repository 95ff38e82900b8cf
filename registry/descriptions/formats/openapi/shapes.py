"""Shapes from converted schemas. The schemas that apply to one value are its parts."""

import re
from functools import partial
from typing import Any, TypeAlias

from registry.descriptions.expressions.operators import is_number
from registry.descriptions.formats.openapi.checks import Check
from registry.descriptions.formats.openapi.json_text import plain
from registry.descriptions.formats.openapi.keywords import TYPED_PATTERN, Schema
from registry.descriptions.formats.openapi.kinds import (
    JsonAnything,
    JsonFlag,
    JsonMany,
    JsonOneOf,
    JsonRecord,
    Property,
)
from registry.descriptions.formats.openapi.parts import Parts, Whole
from registry.descriptions.formats.openapi.patterns import for_python
from registry.descriptions.formats.openapi.references import Node
from registry.descriptions.formats.openapi.scalars import all_of, number_of, text_of
from registry.descriptions.formats.openapi.schemas import NOTHING, Reading, Schemas
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import Anything, Field, Group, Number, Particular, Shape

# Finds the text that does not travel well in a path, a header or the like. None within JSON.
Awkward: TypeAlias = re.Pattern[str] | None

BEYOND_SHAPES = frozenset(
    {
        *("not", "if", "oneOf", "contains", "prefixItems", "propertyNames", "patternProperties"),
        *("minProperties", "maxProperties", "dependentRequired", "dependentSchemas"),
        *("unevaluatedProperties", "unevaluatedItems"),
    }
)
MOST_INVENTED_KEYS = 20
NOT_EMPTY: Schema = {"minItems": 1}  # outside JSON an empty list leaves nothing on the wire


class Shapes:
    def __init__(self, schemas: Schemas) -> None:
        self.schemas, self.parts = schemas, Parts(schemas)
        self._for_request = schemas.reading is Reading.REQUEST
        self._made: dict[Any, tuple[Shape, Whole]] = {}
        self._checks: dict[str, Check] = {}

    def of(self, schemas: list[Schema], awkward: Awkward = None) -> Shape:
        return self._shape(self.parts.gathered(schemas), awkward)

    def check_of(self, node: Node) -> Check:
        reference = self.schemas.refer(node)
        return self._checks.setdefault(reference, Check(self.schemas, {"$ref": reference}))

    def _shape(self, whole: Whole, awkward: Awkward) -> Shape:
        key = whole.identity, awkward
        if key not in self._made:
            shape = self._outline(whole, awkward)
            # Noted before its items are read, since an array may hold itself.
            self._made[key] = shape, whole
            self._finish(shape, whole, awkward)
        return self._made[key][0]

    def _outline(self, whole: Whole, awkward: Awkward) -> Particular:
        if options := self.parts.options(whole):
            if len(options) == 1:
                return self._outline(options[0], awkward)
            return JsonOneOf(
                read_alternatives=lambda: tuple(self._shape(o, awkward) for o in options)
            )
        parts = whole.parts
        match whole.types:
            case ["object"]:
                content = partial(self._content, whole, awkward)
                return JsonRecord(read_content=content, open=not _closed(parts))
            case ["array"]:
                return JsonMany(
                    item=Anything(),
                    min_items=max(all_of(parts, "minItems"), default=0),
                    max_items=min(all_of(parts, "maxItems"), default=None),
                    unique=any(all_of(parts, "uniqueItems")),
                    item_schemas=_item_schemas(parts),
                )
            case ["string"]:
                return text_of(parts)
            case ["integer" | "number" as name]:
                return number_of(parts, name == "integer")
            case ["boolean"]:
                return JsonFlag()
        return JsonAnything(enumeration=None if whole.types is None else ())

    def _finish(self, shape: Particular, whole: Whole, awkward: Awkward) -> None:
        options = self.parts.options(whole)
        while len(options) == 1:
            whole, options = options[0], self.parts.options(options[0])
        parts, shape.name = whole.parts, whole.name
        if isinstance(shape, JsonMany):
            shape.item = self.of(shape.item_schemas, awkward)
        if (listed := whole.listed) is not None and shape.enumeration is None:
            shape.enumeration = tuple(_listed(shape, each) for each in listed if each is not None)
        if not self._for_request:
            return
        examples = (each for listed in all_of(parts, "examples") for each in listed)
        shape.examples = tuple(self.parts.pruned(each, whole) for each in examples)
        shape.awkward = awkward
        if _is_beyond_shapes(parts):
            shape.admits = partial(_admits, Check(self.schemas, {"allOf": parts}))

    def _content(self, whole: Whole, awkward: Awkward) -> Group:
        parts = whole.parts
        required = dict.fromkeys(name for names in all_of(parts, "required") for name in names)
        extra = [each for each in all_of(parts, "additionalProperties") if each]
        properties = whole.properties
        for name in required:
            properties.setdefault(name, extra)
        declared = set(properties)
        if self._for_request:
            wanted = max([bool(extra and not properties), *all_of(parts, "minProperties")])
            for number in range(min(wanted - len(properties), MOST_INVENTED_KEYS)):
                properties[f"key{number + 1}"] = extra
            for name, tags in self.parts.tags(whole).items():
                properties[name] = [*properties.get(name, ()), {"enum": tags}]
        fields = tuple(
            self._property(name, schemas, name in required, awkward)
            for name, schemas in properties.items()
            if name in required or not any(each is NOTHING for each in schemas)
        )
        for field in fields:
            field.invented = field.name not in declared
        return Group(members=fields)

    def _property(self, name: str, schemas: list[Schema], needed: bool, awkward: Awkward) -> Field:
        whole = self.parts.gathered(schemas)
        if awkward and needed and whole.types == ["array"]:
            whole = self.parts.gathered([NOT_EMPTY], whole)
        return Property(
            name=name,
            shape=self._shape(whole, awkward),
            required=needed,
            nullable=not awkward and self.parts.admit_null(schemas),
            documentation=whole.description,
            schemas=schemas,
        )


def _item_schemas(parts: list[Schema]) -> list[Schema]:
    """A tuple's items are any of its members; the validator says which order is right."""
    items = [each for each in all_of(parts, "items") if each is not False]
    members = [each for listed in all_of(parts, "prefixItems") for each in listed]
    return [{"anyOf": members + items}] if members else items


def _listed(shape: Shape, value: Any) -> Any:
    """Only numbers are turned: a listed "1" does not make 1 valid."""
    return typed(shape, value) if is_number(value) and isinstance(shape, Number) else value


def _closed(parts: list[Schema]) -> bool:
    rules = all_of(parts, "additionalProperties") + all_of(parts, "unevaluatedProperties")
    return any(each is False for each in rules) and not all_of(parts, "patternProperties")


def _is_beyond_shapes(parts: list[Schema]) -> bool:
    # `additionalProperties` sees only the properties that are declared right beside it.
    named = {n for key in ("properties", "required") for each in all_of(parts, key) for n in each}
    limits = (part for part in parts if part.get("additionalProperties", {}) != {})
    return (
        any(not BEYOND_SHAPES.isdisjoint(part) for part in parts)
        or any(named - part.get("properties", {}).keys() for part in limits)
        # Only the validator knows every format, and so which of the examples are right.
        or bool(all_of(parts, "format") and all_of(parts, "examples"))
        or not all(map(for_python, all_of(parts, TYPED_PATTERN)))
    )


def _admits(check: Check, value: Any) -> bool:
    return check.admits(plain(value))
