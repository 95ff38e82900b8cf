"""One method on one path. Its messages are read when they are first asked for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias
from urllib.parse import unquote

from registry.descriptions.formats.openapi.checks import Check
from registry.descriptions.formats.openapi.composition import Composition
from registry.descriptions.formats.openapi.inputs import Inputs
from registry.descriptions.formats.openapi.keywords import Schema
from registry.descriptions.formats.openapi.media_types import is_xml
from registry.descriptions.formats.openapi.messages import Body, Reply, read_body, read_replies
from registry.descriptions.formats.openapi.parameters import (
    Parameter,
    declared_parameters,
    media_headers,
    read_parameters,
    schema_of,
)
from registry.descriptions.formats.openapi.references import Contract, Node, pointer_steps
from registry.descriptions.formats.openapi.schemas import Reading, Schemas
from registry.descriptions.formats.openapi.shapes import Shapes
from registry.descriptions.model.interface import Operation
from registry.descriptions.problems import Problem, SpecificationError
from registry.descriptions.values.shapes import Anything, Many, OneOf, Record, Shape, Text

ResultPath: TypeAlias = tuple[str | int, ...]
Link: TypeAlias = tuple[str, dict[str, ResultPath]]

ORIGIN = re.compile(r"^[^/]*//[^/]*")
FROM_RESULT = re.compile(r"\{?\$response\.body(?:#(/[^{}]*)?)?\}?")


class Api:
    """What the operations of one description share."""

    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        composition = Composition(contract)
        self.shapes = {reading: Shapes(Schemas(composition, reading)) for reading in Reading}
        self.operations: dict[str, RestOperation] = {}

    def verified(self, node: Node, reading: Reading) -> Schema:
        """Raises `SpecificationError` if the schema, or one that it needs, is broken."""
        schemas = self.shapes[reading].schemas
        reference = schemas.refer(node)
        schemas.verify(reference)
        return {"$ref": reference}

    def shape_of(self, node: Node, reading: Reading = Reading.ANSWER) -> Shape:
        return self.shapes[reading].of([self.verified(node, reading)])

    def is_structured(self, node: Node, reading: Reading = Reading.ANSWER) -> bool:
        return isinstance(self.shape_of(node, reading), Record | Many | OneOf)

    def check_of(self, node: Node, reading: Reading) -> Check:
        return self.shapes[reading].check_of(node)


@dataclass(eq=False, kw_only=True)
class RestOperation(Operation):
    """`path` is the template. All else but `defect` raises `SpecificationError` if it has one."""

    method: str
    path: str
    api: Api = field(repr=False)
    node: Node = field(repr=False)
    path_item: Node = field(repr=False)

    @property
    def request(self) -> Record:
        return self.inputs.record

    @cached_property
    def response(self) -> Shape | None:
        found = (self.result_of(reply) for reply in self.successes if reply.content)
        shapes = tuple(dict.fromkeys(found))
        if len(shapes) > 1:
            return OneOf(read_alternatives=lambda: shapes)
        return next(iter(shapes), None)

    @cached_property
    def defect(self) -> Problem | None:
        try:
            self._check_request()
            for reply in self.replies.values():
                for node in (*reply.content.values(), *map(schema_of, reply.headers.values())):
                    self.api.verified(node, Reading.ANSWER)
        except SpecificationError as error:
            return error.problems[0]
        return None

    @cached_property
    def path_parameters(self) -> tuple[str, ...]:
        """Field names, in the order of the path."""
        return tuple(each.name for each in self._parameters if each.location == "path")

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Other operations, each with the fields that this result supplies, and from where."""
        nodes = (each for reply in self.successes for _, each in reply.node.get("links").entries())
        return tuple(
            link for node in nodes for link in self._link(self.api.contract.optional(node))
        )

    @cached_property
    def inputs(self) -> Inputs:
        self._check_request()
        return Inputs(self.api.shapes[Reading.REQUEST], self._parameters, self._body, self.safe)

    @cached_property
    def replies(self) -> dict[str, Reply]:
        return read_replies(self.api.contract, self.node)

    @cached_property
    def successes(self) -> list[Reply]:
        declared = [reply for status, reply in self.replies.items() if status[0] in "23"]
        return declared or [reply for status, reply in self.replies.items() if status == "DEFAULT"]

    @property
    def answers_only_in_xml(self) -> bool:
        return any(
            is_xml(name) and not reply.json_schema and self.api.is_structured(node)
            for reply in self.successes
            for name, node in reply.content.items()
        )

    @cached_property
    def base_path(self) -> str:
        """Of the nearest `servers`, or `basePath`; variables have their defaults."""
        root = self.api.contract.root
        holders = (self.node, self.path_item, root)
        server = next((s for each in holders for s in each.get("servers").elements()), None)
        address = server.text("url") if server else root.text("basePath")
        for name, variable in server.get("variables").entries() if server else ():
            address = address.replace(f"{{{name}}}", variable.text("default"))
        path = ORIGIN.sub("", address).strip("/.")
        return path and f"/{path}"

    @cached_property
    def fixed_headers(self) -> dict[str, str]:
        return media_headers(self.api.contract, self._declared)

    @cached_property
    def _declared(self) -> list[Node]:
        return declared_parameters(self.api.contract, self.path_item, self.node)

    @cached_property
    def _parameters(self) -> list[Parameter]:
        return read_parameters(self.api.contract, self._declared, self.path, self.node)

    @cached_property
    def _body(self) -> Body | None:
        body = read_body(self.api.contract, self.node, self._declared)
        if body and self.method == "HEAD":
            self.api.contract.warn(self.node, "the body is left out, since HEAD can carry none.")
            return None
        return body

    def _check_request(self) -> None:
        if {".", ".."} & set(re.split(r"[/\\]", unquote(self.path))):
            raise self.node.error(f"the path '{self.path}' has a '.' or '..' in it. Remove that.")
        body = self._body
        schemas = [each.schema for each in self._parameters]
        for schema in [*schemas, body.schema] if body else schemas:
            self.api.verified(schema, Reading.REQUEST)
        is_markup = body and body.kind == "text" and "xml" in body.media_type
        if body and is_markup and self.api.is_structured(body.schema, Reading.REQUEST):
            message = "a body that is offered only as XML cannot be written. Offer JSON too."
            raise body.schema.error(message)

    def result_of(self, reply: Reply) -> Shape:
        schema = reply.json_schema
        if schema is None:
            return Text() if all(name.startswith("text/") for name in reply.content) else Anything()
        return self.api.shape_of(schema)

    def _link(self, node: Node) -> Iterator[Link]:
        target = self._target_of(node)
        if target is None:
            self.api.contract.warn(node, "this link is ignored: it names no operation here.")
            return
        if target.defect:
            return
        names = {f"{p.location}.{p.name}": name for name, p in target.inputs.parameters.items()}
        fields = {}
        for name, source in (*node.get("parameters").entries(), *node.get("requestBody").entries()):
            found = FROM_RESULT.fullmatch(str(source.value))
            if found and (name := names.get(name, name)) in target.request.fields:
                steps = pointer_steps(unquote(found[1] or ""))
                fields[name] = tuple(int(step) if step.isdecimal() else step for step in steps)
        if fields:
            yield target.name, fields

    def _target_of(self, link: Node) -> "RestOperation | None":
        if not link.has("operationRef"):
            return self.api.operations.get(link.text("operationId"))
        *_, path, method = "", "", *pointer_steps(unquote(link.text("operationRef")))
        wanted = method.upper(), path
        return next((o for o in self.api.operations.values() if (o.method, o.path) == wanted), None)
