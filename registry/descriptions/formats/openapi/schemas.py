"""Turns the schemas of every OpenAPI version into one dialect, JSON Schema 2020-12.

Each referenced schema becomes one entry of `$defs`, so no validator has anything to retrieve.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from registry.descriptions.formats.openapi.composition import ALTERNATIVES, Composition, last_name
from registry.descriptions.formats.openapi.keywords import Schema, plain_keywords
from registry.descriptions.formats.openapi.patterns import for_validator
from registry.descriptions.formats.openapi.references import Node

DEFS = "#/$defs/"
NULL: Schema = {"type": ["null"]}
NOTHING: Schema = {"not": {}}
SINGLE = (
    *("items", "additionalProperties", "contains", "propertyNames"),
    *("unevaluatedProperties", "unevaluatedItems", "not", "if", "then", "else"),
)
INTEGER_BITS = {"int32": 31, "int64": 63}
DATE_FORMATS = ("date", "date-time")


class Reading(Enum):
    """An answer that fails only the `ANSWER` reading departs from a `should`."""

    REQUEST = "request"
    ANSWER = "answer"
    TOLERANT = "tolerant"


class Beside(NamedTuple):
    """What the other schemas that apply to the same object mean for this one."""

    hidden: frozenset[str] = frozenset()  # not sent in this direction, so never required
    declared: frozenset[str] = frozenset()  # known, whatever `additionalProperties` says here


ALONE = Beside()


@dataclass(eq=False)
class Definition:
    name: str
    node: Node
    beside: Beside
    without_alternatives: bool
    schema: Schema | None = None
    needs: list[str] = field(default_factory=list)
    is_finite: bool = False


class Schemas:
    """A reference is noted when it is met, and its target read when that is first needed."""

    def __init__(self, composition: Composition, reading: Reading) -> None:
        self.composition, self.contract, self.reading = composition, composition.contract, reading
        self.definitions: dict[str, Definition] = {}
        self._hidden = "readOnly" if reading is Reading.REQUEST else "writeOnly"
        self._references: dict[tuple[int, Beside, bool], str] = {}
        self._sound: set[str] = set()

    def refer(self, node: Node, name: str = "", beside: Beside = ALONE, bare: bool = False) -> str:
        if node.reference is not None and len(node.value) == 1 and not name:
            name, node = last_name(node.reference), self.contract.resolved(node)
        if beside != ALONE:
            beside = self._bearing_on(node, beside)
        key = id(node.value), beside, bare
        if key not in self._references:
            self._references[key] = reference = f"{DEFS}{len(self._references)}"
            self.definitions[reference] = Definition(name, node, beside, bare)
        return self._references[key]

    def schema(self, reference: str) -> Schema:
        definition = self.definitions[reference]
        if definition.schema is None:
            definition.needs.clear()
            definition.schema = self._converted(definition.node, definition.beside, definition)
        return definition.schema

    def verify(self, reference: str) -> None:
        """Raises `SpecificationError` if the schema, or one that it needs, is broken."""
        self._sound |= self._reached([reference], self._sound)

    def closure(self, references: list[str]) -> Schema:
        """All the `$defs` that these need."""
        reached = sorted(self._reached(references, set()))
        return {each.removeprefix(DEFS): self.schema(each) for each in reached}

    def _bearing_on(self, node: Node, beside: Beside) -> Beside:
        """Only what changes this schema, so that most are converted once."""
        own = self.composition.marked(node, self._hidden)
        is_limited = any(part.has("additionalProperties") for part in self.composition.merged(node))
        hidden = beside.hidden - own
        return Beside(
            hidden & self.composition.demanded(node) if hidden else hidden,
            beside.declared if is_limited else frozenset(),
        )

    def _widened(self, node: Node, beside: Beside) -> Beside:
        hidden = beside.hidden | self.composition.marked(node, self._hidden)
        if self.reading is not Reading.TOLERANT or not node.has("allOf"):
            return Beside(hidden, beside.declared)
        # Generators close a base type and then extend it, which to the letter no answer can fit.
        parts = self.composition.merged(node)
        names = (name for part in parts for name, _ in part.get("properties").entries())
        return Beside(hidden, beside.declared.union(names))

    def _reached(self, references: list[str], known: set[str]) -> set[str]:
        found: set[str] = set()
        waiting = list(references)
        while waiting:
            reference = waiting.pop()
            if reference not in found and reference not in known:
                found.add(reference)
                self._check_finite(reference, ())
                waiting += self.definitions[reference].needs
        return found

    def _check_finite(self, reference: str, way: tuple[str, ...]) -> None:
        """A schema that applies itself to the same value would send a validator round for ever."""
        definition = self.definitions[reference]
        if not definition.is_finite:
            if reference in way or len(way) > 100:
                message = f"the schema '{definition.name}' is made of itself without end."
                raise definition.node.error(message)
            for each in _applied_in_place(self.schema(reference)):
                self._check_finite(each, (*way, reference))
            definition.is_finite = True

    def _converted(self, node: Node, beside: Beside, owner: Definition) -> Schema:
        if not node.is_mapping:
            if node.value is not None and not isinstance(node.value, bool):
                self.contract.warn(node, "this is ignored, since a schema must be a mapping.")
            return NOTHING if node.value is False else {}
        schema: Schema = {}
        if node.reference is None or self.contract.is_modern:
            schema = plain_keywords(self.contract, node)
            if not node.value.keys().isdisjoint(("properties", "required", "allOf")):
                beside = self._widened(node, beside)
            self._add_parts(node, schema, beside, owner)
            self._add_alternatives(node, schema, beside, owner)
            self._settle_format(schema)
        if node.reference is not None:
            target = self.contract.target(node.get("$ref"), node.reference)
            extends = _is_base(node, owner.node) and self.composition.offers(target, owner.node)
            schema["$ref"] = self.refer(target, last_name(node.reference), beside, extends)
            owner.needs.append(schema["$ref"])
        if description := node.text("description"):
            schema["description"] = description
        return _or_null(schema) if node.flag("nullable") or node.flag("x-nullable") else schema

    def _add_parts(self, node: Node, schema: Schema, beside: Beside, owner: Definition) -> None:
        def inner(child: Node) -> Schema:
            return self._converted(child, ALONE, owner)

        for key in node.value:
            child = node.get(key)
            if key in ("items", "prefixItems") and child.elements():
                schema["prefixItems"] = [inner(each) for each in child.elements()]
            elif key in SINGLE:
                schema[key] = False if child.value is False else inner(child)
            elif key == "allOf" and child.elements():
                schema[key] = [self._converted(each, beside, owner) for each in child.elements()]
            elif key == "properties":
                hidden = () if self.reading is Reading.TOLERANT else beside.hidden
                schema[key] = {k: NOTHING if k in hidden else inner(v) for k, v in child.entries()}
            elif key == "dependentSchemas":
                schema[key] = {name: inner(each) for name, each in child.entries()}
            elif key == "patternProperties":
                schema[key] = {
                    for_validator(pattern) or "": inner(each) if for_validator(pattern) else {}
                    for pattern, each in child.entries()
                }
        if "required" in schema:
            schema["required"] = [name for name in schema["required"] if name not in beside.hidden]
        if beside.declared and "additionalProperties" in schema:
            known: Schema = {name: {} for name in sorted(beside.declared)}
            schema["properties"] = known | schema.get("properties", {})

    def _add_alternatives(
        self, node: Node, schema: Schema, beside: Beside, owner: Definition
    ) -> None:
        if owner.without_alternatives and node.value is owner.node.value:
            return
        for key in ALTERNATIVES:
            if not (branches := node.get(key).elements()):
                continue
            options = [self._converted(each, beside, owner) for each in branches]
            tolerant = self.reading is Reading.TOLERANT
            if not tolerant and node.has("discriminator"):
                options = [
                    self._tagged(node, *pair) for pair in zip(branches, options, strict=True)
                ]
            if key == "oneOf" and (tolerant or node.has("discriminator")):
                schema.setdefault("allOf", []).append({"anyOf": options})
            else:
                schema[key] = options

    def _tagged(self, holder: Node, branch: Node, option: Schema) -> Schema:
        name = self.composition.discriminator(holder)
        if not name or branch.reference is None:
            return option
        tag: Schema = {}
        if not self.composition.fixes(branch, name):
            target = self.contract.target(branch, branch.reference)
            tag = {"enum": self.composition.tags(holder, target, last_name(branch.reference))}
        required = [] if name in self.composition.marked(branch, self._hidden) else [name]
        return {"allOf": [option], "properties": {name: tag}, "required": required}

    def _settle_format(self, schema: Schema) -> None:
        name = schema.get("format")
        if self.reading is Reading.TOLERANT:
            if name not in DATE_FORMATS:
                schema.pop("format", None)
        elif self.reading is Reading.REQUEST and name in INTEGER_BITS:
            limit = 1 << INTEGER_BITS[name]
            schema["minimum"] = max(schema.get("minimum", -limit), -limit)
            schema["maximum"] = min(schema.get("maximum", limit), limit - 1)


def _is_base(node: Node, heir: Node) -> bool:
    return node.value is heir.value or any(
        each.value is node.value for each in heir.get("allOf").elements()
    )


def _or_null(schema: Schema) -> Schema:
    """Authors mean `nullable` to hold beside `enum` and `allOf` too, whatever 3.0.3 says."""
    if schema.keys().isdisjoint(("$ref", "allOf", "enum", "const", "not", *ALTERNATIVES)):
        if "type" in schema:
            schema["type"] = list(dict.fromkeys([*schema["type"], "null"]))
        return schema
    return {"if": NULL, "else": schema}


def _applied_in_place(schema: Any) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    if "$ref" in schema:
        yield schema["$ref"]
    inner = [each for key in ("allOf", *ALTERNATIVES) for each in schema.get(key, ())]
    inner += [schema.get(key) for key in ("not", "if", "then", "else")]
    for each in (*inner, *schema.get("dependentSchemas", {}).values()):
        yield from _applied_in_place(each)


def references_in(schema: Any) -> Iterator[str]:
    """For a converted schema that is no definition of its own."""
    if isinstance(schema, dict):
        for key, each in schema.items():
            if key == "$ref" and isinstance(each, str) and each.startswith(DEFS):
                yield each
            elif key not in ("examples", "enum", "const") or isinstance(each, dict):
                yield from references_in(each)
    elif isinstance(schema, list):
        for each in schema:
            yield from references_in(each)
