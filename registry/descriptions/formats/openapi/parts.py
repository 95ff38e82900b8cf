"""Gathers the converted schemas that apply to one value, and splits them into alternatives."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Any

from registry.descriptions.formats.openapi.composition import ALTERNATIVES
from registry.descriptions.formats.openapi.keywords import BOUNDS, TYPED_PATTERN, Schema
from registry.descriptions.formats.openapi.scalars import all_of
from registry.descriptions.formats.openapi.schemas import (
    NOTHING,
    NULL,
    Definition,
    Reading,
    Schemas,
)
from registry.descriptions.problems import SpecificationError

TELLING_KEYWORDS = {
    "object": ("properties", "required", "additionalProperties", "minProperties"),
    "array": ("items", "prefixItems", "minItems"),
    "string": (TYPED_PATTERN, "minLength", "maxLength"),
    "number": (*BOUNDS, "multipleOf"),
}
TYPE_OF = {str: "string", bool: "boolean", int: "integer", Decimal: "number"}
SAYS_NOTHING = frozenset({"$ref", "description"})


@dataclass(eq=False)
class Whole:
    """`settled` holds the ids of the lists of alternatives from which one has been chosen."""

    parts: list[Schema] = field(default_factory=list)
    named: list[Definition] = field(default_factory=list)
    settled: frozenset[int] = frozenset()
    description: str = ""
    is_exact_type: bool = False  # so no subtype may stand for it
    options: "list[Whole] | None" = None

    @property
    def name(self) -> str:
        return next((each.name for each in self.named if each.name), "")

    @property
    def identity(self) -> Any:
        return tuple(map(id, self.parts)), self.settled, self.is_exact_type

    @cached_property
    def listed(self) -> list[Any] | None:
        lists = all_of(self.parts, "enum") + [[each] for each in all_of(self.parts, "const")]
        if not lists:
            return None
        return [each for each in lists[0] if all(each in other for other in lists[1:])]

    @cached_property
    def types(self) -> list[str] | None:
        """Besides null. Inferred where none is stated; None if nothing hints at one."""
        if any(part is NOTHING for part in self.parts):
            return []
        if stated := all_of(self.parts, "type"):
            names = dict.fromkeys(name for each in stated for name in each if name != "null")
            held = [name for name in names if all(_covers(each, name) for each in stated)]
            return [name for name in held if name != "integer" or "number" not in held]
        if kinds := {TYPE_OF.get(type(each)) for each in self.listed or () if each is not None}:
            return [kind] if len(kinds) == 1 and (kind := kinds.pop()) else None
        for name, keywords in TELLING_KEYWORDS.items():
            if any(key in part for part in self.parts for key in keywords):
                return [name]
        return ["string"] if all_of(self.parts, "format") else None

    @property
    def properties(self) -> dict[str, list[Schema]]:
        found: dict[str, list[Schema]] = {}
        for declared in all_of(self.parts, "properties"):
            for name, schema in declared.items():
                found.setdefault(name, []).append(schema)
        return found


def _covers(types: list[str], name: str) -> bool:
    return name in types or (name == "integer" and "number" in types)


class Parts:
    def __init__(self, schemas: Schemas) -> None:
        self._schemas, self._composition = schemas, schemas.composition

    def gathered(self, schemas: list[Schema], start: Whole | None = None) -> Whole:
        start = start or Whole()
        whole = replace(start, parts=list(start.parts), named=[], options=None)
        seen = set(map(id, whole.parts))
        waiting = schemas[::-1]
        while waiting:
            part = waiting.pop()
            if id(part) in seen:
                continue
            seen.add(id(part))
            if part.get("if") is NULL:
                waiting.append(part["else"])
                continue
            whole.description = whole.description or part.get("description", "")
            if not part.keys() <= SAYS_NOTHING:
                whole.parts.append(part)
            waiting += part.get("allOf", [])[::-1]
            if "$ref" in part:
                whole.named.append(self._schemas.definitions[part["$ref"]])
                waiting.append(self._schemas.schema(part["$ref"]))
        whole.named += start.named
        return whole

    def options(self, whole: Whole) -> list[Whole]:
        """The next split: by alternative, by type or by subtype. Empty when none is left."""
        if whole.options is None:
            whole.options = self._alternatives(whole) or self._by_type(whole) or self._heirs(whole)
        return whole.options

    def tags(self, whole: Whole) -> dict[str, list[str]]:
        """The value that an inherited discriminator takes for this very type."""
        own = next((each for each in whole.named if each.name), None)
        for holder in self._composition.merged(own.node) if own else ():
            name = self._composition.discriminator(holder)
            if own and name in whole.properties:
                current = self.gathered(whole.properties[name])
                if current.listed is None and current.types in (None, ["string"]):
                    return {name: self._composition.tags(holder, own.node, own.name)}
        return {}

    def admit_null(self, schemas: list[Schema]) -> bool:
        """Only where the document says so: a schema that merely fails to forbid null does not."""
        verdicts = {self._admits_null(each) for each in schemas}
        return True in verdicts and False not in verdicts

    def pruned(self, example: Any, whole: Whole) -> Any:
        """An example without its read-only properties, since one often serves both directions."""
        if isinstance(example, list):
            items = self.gathered([each for each in all_of(whole.parts, "items") if each])
            return [self.pruned(each, items) for each in example if each is not None]
        if not isinstance(example, dict):
            return example
        declared: dict[str, list[Schema]] = {}
        for option in [whole, *self._alternatives(whole)]:
            declared |= option.properties
        return {
            name: self.pruned(value, self.gathered(declared.get(name, [])))
            for name, value in example.items()
            if not any(each is NOTHING for each in declared.get(name, ()))
        }

    def _admits_null(self, schema: Schema) -> bool | None:
        if schema.get("if") is NULL:
            is_request = self._schemas.reading is Reading.REQUEST
            return not is_request or None in schema["else"].get("enum", [None])
        inner = schema.get("allOf", [])
        if "$ref" in schema:
            inner = [*inner, self._schemas.schema(schema["$ref"])]
        verdicts = set(map(self._admits_null, inner))
        for options in (schema[key] for key in ALTERNATIVES if key in schema):
            verdicts.add(any(map(self._admits_null, options)))
        if "type" in schema:
            verdicts.add("null" in schema["type"])
        if "enum" in schema or "const" in schema:
            verdicts.add(None in schema.get("enum", [schema.get("const")]))
        return False if False in verdicts else True in verdicts or None

    def _alternatives(self, whole: Whole) -> list[Whole]:
        for options in (part[key] for part in whole.parts for key in ALTERNATIVES if key in part):
            if id(options) not in whole.settled:
                rest = replace(whole, settled=whole.settled | {id(options)})
                found = [self.gathered([each], rest) for each in options]
                possible = [each for each in found if each.types != [] and each.listed != [None]]
                return possible or found[:1]
        return []

    def _by_type(self, whole: Whole) -> list[Whole]:
        names = whole.types or []
        return [self.gathered([{"type": [name]}], whole) for name in names if len(names) > 1]

    def _heirs(self, whole: Whole) -> list[Whole]:
        base = next((each for each in whole.named if each.name), None)
        if not base or whole.is_exact_type or whole.settled or not base.node.has("discriminator"):
            return []
        exact = replace(whole, is_exact_type=True)
        found = []
        for name, node in self._composition.subtypes(base.node):
            with suppress(SpecificationError):
                reference = self._schemas.refer(node, name)
                self._schemas.verify(reference)
                found.append(self.gathered([{"$ref": reference}], exact))
        # Without a mapping the base's own name is a value of the discriminator too.
        if found and not base.node.get("discriminator").has("mapping"):
            found.append(self.gathered([], exact))
        return found
