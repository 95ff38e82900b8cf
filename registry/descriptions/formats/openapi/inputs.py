"""The fields of a request: its parameters and the top-level properties of its body, by name."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from registry.descriptions.formats.openapi.checks import Check
from registry.descriptions.formats.openapi.json_text import plain
from registry.descriptions.formats.openapi.keywords import Schema
from registry.descriptions.formats.openapi.kinds import JsonRecord, Property
from registry.descriptions.formats.openapi.messages import Body
from registry.descriptions.formats.openapi.parameters import AWKWARD, Parameter
from registry.descriptions.formats.openapi.references import Node
from registry.descriptions.formats.openapi.shapes import NOT_EMPTY, Shapes
from registry.descriptions.values.shapes import (
    Anything,
    Field,
    Fields,
    Group,
    Many,
    OneOf,
    Record,
    Shape,
    Value,
    is_restricted,
)

MOST_FLATTENED = 200


class Inputs:
    """`whole_body` names the one field of a body that is no object.

    `renamed` gives the body's own name for a field that had to make way for a parameter.
    `shared` are the path parameters that the body repeats.
    """

    def __init__(
        self, shapes: Shapes, parameters: list[Parameter], body: Body | None, safe: bool
    ) -> None:
        self._shapes, self._safe, self.body = shapes, safe, body
        self.parameters: dict[str, Parameter] = {}
        for parameter in parameters:
            self.parameters[self._free(parameter.name, parameter.location)] = parameter
        self.whole_body = ""
        self.renamed: dict[str, str] = {}
        self.shared: dict[str, list[Schema]] = {}
        self.body_shape: Shape = Anything()
        self.record = self._record()

    def body_of(self, inputs: Fields) -> Fields:
        """The properties of an object body: whatever is no parameter."""
        parameters, renamed, shared = self.parameters, self.renamed, self.shared
        return {
            renamed.get(name, name): value
            for name, value in inputs.items()
            if name not in parameters or name in shared
        }

    def _free(self, name: str, location: str, taken: frozenset[str] = frozenset()) -> str:
        if name not in self.parameters:
            return name
        while (name := f"{location}_{name}") in self.parameters or name in taken:
            pass
        return name

    def _schema(self, node: Node) -> Schema:
        return {"$ref": self._shapes.schemas.refer(node)}

    def _record(self) -> Record:
        if self.body is None:
            content = Group(members=tuple(self._parameter_fields()))
            return JsonRecord(read_content=lambda: content)
        group, options = self._body_group(self.body)
        # Present comes first, since services often need a body that their document calls optional.
        body = group if self.body.required else Group(kind="choice", members=(group, Group()))
        content = Group(members=(*self._parameter_fields(), body))
        record = JsonRecord(read_content=lambda: content, open=any(each.open for each in options))
        record.examples = tuple(self._examples(self.body))
        if options and (len(options) > 1 or is_restricted(self.body_shape)):
            record.admits = partial(self._admits, self._shapes.check_of(self.body.schema))
        return record

    def _body_group(self, body: Body) -> tuple[Group, list[Record]]:
        awkward = None if body.kind == "json" else re.compile(AWKWARD["query"])
        self.body_shape = shape = self._shapes.of([self._schema(body.schema)], awkward)
        options = list(_alternatives(shape))
        records = [each for each in options if isinstance(each, Record)]
        if isinstance(shape, Anything) and shape.enumeration is None and body.kind != "text":
            records = [Record(read_content=Group, open=True)]
        if not 0 < len(records) == len(options) <= MOST_FLATTENED:
            self.whole_body = self._free("body", "body")
            return Group(members=(Field(name=self.whole_body, shape=shape),)), []
        groups = tuple(Group(members=tuple(self._properties(r, len(records)))) for r in records)
        return groups[0] if len(groups) == 1 else Group(kind="choice", members=groups), records

    def _properties(self, record: Record, alternatives: int) -> Iterator[Field]:
        for name, field in record.fields.items():
            if name not in self.parameters:
                yield field
            elif alternatives == 1 and isinstance(field, Property) and self._repeats_path(field):
                self.shared[name] = field.schemas
            else:
                free = self._free(name, "body", frozenset(record.fields))
                self.renamed[free] = name
                yield replace(field, name=free)

    def _repeats_path(self, field: Property) -> bool:
        """As in PUT /pets/{id} with an `id` in its body, where the two must agree."""
        parameter = self.parameters[field.name]
        shape = self._shapes.of([self._schema(parameter.schema)])
        both = self._shapes.of([self._schema(parameter.schema), *field.schemas])
        alike = type(shape) is type(field.shape) is type(both) and both.enumeration != ()
        return parameter.location == "path" and alike

    def _parameter_fields(self) -> Iterator[Field]:
        for name, parameter in self.parameters.items():
            schemas = [self._schema(parameter.schema), *self.shared.get(name, ())]
            outline = self._shapes.of(schemas)
            # The schema of its own keeps these examples off the type that others share.
            own: Schema = {"examples": plain(parameter.examples)}
            if isinstance(outline, Many) and parameter.required:
                own |= NOT_EMPTY
            awkward = parameter.awkward(isinstance(outline, Many | Record))
            shape = self._shapes.of([own, *schemas], awkward)
            if parameter.location == "path" and not self._safe:
                shape = replace(shape, examples=())  # an example's id may be a real thing's
            yield Field(
                name=name,
                shape=shape,
                required=parameter.required,
                documentation=parameter.documentation,
            )

    def _examples(self, body: Body) -> Iterator[Fields]:
        parts = self._shapes.parts
        whole = parts.gathered([self._schema(body.schema)])
        fields = {name: field for field, name in self.renamed.items()}
        for example in (
            *(parts.pruned(e, whole) for e in body.examples),
            *self.body_shape.examples,
        ):
            if self.whole_body:
                yield {self.whole_body: example}
            elif isinstance(example, dict):
                named = ((fields.get(str(key), str(key)), value) for key, value in example.items())
                yield {name: value for name, value in named if name not in self.parameters}

    def _admits(self, check: Check, inputs: Value) -> bool:
        properties = self.body_of(inputs)
        is_absent = self.body and not self.body.required and properties.keys() <= self.shared.keys()
        return is_absent or check.admits(plain(properties))


def _alternatives(shape: Shape) -> Iterator[Shape]:
    if isinstance(shape, OneOf):
        for each in shape.alternatives:
            yield from _alternatives(each)
    else:
        yield shape
