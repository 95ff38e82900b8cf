"""Request bodies and answers as a document declares them, in 2.0 and 3.x alike."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from registry.descriptions.files.documents import Mapping, Sequence
from registry.descriptions.formats.openapi.media_types import essence, is_json
from registry.descriptions.formats.openapi.parameters import Style, examples_of, schema_of, style_of
from registry.descriptions.formats.openapi.references import Contract, Node

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
STATUS = re.compile(r"[1-5](\d\d|XX)|DEFAULT")

BodyKind = Literal["json", "form", "multipart", "text"]


@dataclass(frozen=True, eq=False)
class Body:
    """`styles` and `part_types` are for the fields of a form, by name."""

    kind: BodyKind
    media_type: str
    required: bool
    schema: Node
    examples: tuple[Any, ...] = ()
    styles: dict[str, Style] = field(default_factory=dict)
    part_types: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Reply:
    """One declared answer. `content` gives the schema for each media type or range."""

    node: Node
    content: dict[str, Node]
    headers: dict[str, Node]

    @property
    def json_schema(self) -> Node | None:
        ranked = sorted(self.content, key=_preference)
        return self.content[ranked[0]] if ranked and kind_of(ranked[0]) == "json" else None


def kind_of(media_type: str) -> BodyKind:
    name = essence(media_type)
    if is_json(name) or name in ("*/*", "application/*"):
        return "json"
    return "form" if name == FORM else "multipart" if name.startswith("multipart/") else "text"


def read_body(contract: Contract, operation: Node, parameters: list[Node]) -> Body | None:
    if contract.is_swagger:
        return _swagger_body(contract, operation, parameters)
    for node in parameters:
        if node.text("in") in ("body", "formData"):
            raise node.error(f"'in: {node.text('in')}' is OpenAPI 2.0. Use 'requestBody'.")
    node = contract.resolved(operation.get("requestBody"))
    content = dict(node.get("content").entries())
    if not content:
        return None
    media_type = min(content, key=_preference)
    media = contract.resolved(content[media_type])
    encodings = dict(media.get("encoding").entries())
    styled = (pair for pair in encodings.items() if pair[1].has("style") or pair[1].has("explode"))
    return Body(
        kind=kind_of(media_type),
        media_type=_concrete(media_type),
        required=node.flag("required"),
        schema=media.get("schema"),
        examples=examples_of(contract, media),
        styles={name: style_of(contract, each, "query") for name, each in styled},
        part_types={
            name: _concrete(each.text("contentType").partition(",")[0])
            for name, each in encodings.items()
            if each.text("contentType")
        },
    )


def read_replies(contract: Contract, operation: Node) -> dict[str, Reply]:
    """By status: `200`, `4XX` or `DEFAULT`."""
    replies = {}
    for status, listed in operation.get("responses").entries():
        if STATUS.fullmatch(status.upper()):
            replies[status.upper()] = _reply(contract, operation, contract.resolved(listed))
        elif not status.startswith("x-"):
            contract.warn(listed, f"the answer '{status}' is ignored: that is no HTTP status.")
    return replies


def _reply(contract: Contract, operation: Node, node: Node) -> Reply:
    if contract.is_swagger:
        offered = _media_types(contract, operation, "produces") or ["*/*"]
        content = dict.fromkeys(offered if node.has("schema") else (), node.get("schema"))
    else:
        declared = node.get("content").entries()
        content = {name: contract.resolved(each).get("schema") for name, each in declared}
    headers = {
        name: contract.resolved(each)
        for name, each in node.get("headers").entries()
        if name.lower() != "content-type"
    }
    return Reply(node, {essence(name): each for name, each in content.items()}, headers)


def _swagger_body(contract: Contract, operation: Node, parameters: list[Node]) -> Body | None:
    offered = _media_types(contract, operation, "consumes")
    for node in parameters:
        if node.text("in") == "body":
            media_type = min(offered or [JSON], key=_preference)
            required = node.flag("required")
            return Body(kind_of(media_type), _concrete(media_type), required, schema_of(node))
    fields = {node.text("name"): node for node in parameters if node.text("in") == "formData"}
    if not fields:
        return None
    kinds = set(map(kind_of, offered))
    has_file = any(node.text("type") == "file" for node in fields.values())
    multipart = has_file or ("multipart" in kinds and "form" not in kinds)
    return Body(
        kind="multipart" if multipart else "form",
        media_type=MULTIPART if multipart else FORM,
        required=any(node.flag("required") for node in fields.values()),
        schema=_object_of(fields, operation),
        styles={name: style_of(contract, node, "query") for name, node in fields.items()},
    )


def _object_of(fields: dict[str, Node], at: Node) -> Node:
    """The schema that 3.x would give for these form parameters."""
    line = at.line or 1
    schema, properties, required = Mapping(line), Mapping(line), Sequence(line)
    properties.update({name: schema_of(node).value for name, node in fields.items()})
    required += [name for name, node in fields.items() if node.flag("required")]
    required.lines = [line] * len(required)
    schema.update(type="object", properties=properties, required=required)
    return Node(schema, next(iter(fields.values())).file, line)


def _media_types(contract: Contract, operation: Node, key: str) -> list[str]:
    holder = operation if operation.has(key) else contract.root
    return [str(each.value) for each in holder.get(key).elements()]


def _preference(media_type: str) -> tuple[int, bool, bool, bool]:
    name = essence(media_type)
    rank = ("json", "form", "multipart", "text").index(kind_of(name))
    return rank, name != JSON, "*" in name, "xml" in name


def _concrete(media_type: str) -> str:
    """One that can stand in a header."""
    if "*" not in media_type and media_type.isascii() and media_type.isprintable():
        return media_type.strip()
    kind = kind_of(media_type)
    plain = "text/plain" if media_type.startswith("text/") else "application/octet-stream"
    return {"json": JSON, "form": FORM, "multipart": MULTIPART}.get(kind, plain)
