"""Parameters and form fields: where each goes, and in which style."""

import re
from dataclasses import dataclass
from typing import Any

from portal.network.messages import HTTP_TOKEN
from registry.descriptions.formats.openapi.keywords import examples_in
from registry.descriptions.formats.openapi.references import Contract, Node

LOCATIONS = ("path", "query", "header", "cookie", "formData", "body")
TEMPLATE = re.compile(r"\{([^{}]+)\}")
# A made-up value for any of these would change how, or to whom, the request is carried.
TRANSPORT_HEADERS = frozenset(
    {"host", "content-length", "transfer-encoding", "connection", "expect", "upgrade"}
    | {"accept-encoding", "content-encoding"}
)
MEDIA_HEADERS = frozenset({"accept", "content-type"})
STYLES = {
    "path": ("simple", "label", "matrix"),
    "header": ("simple",),
    "cookie": ("form",),
    "query": ("form", "spaceDelimited", "pipeDelimited", "deepObject"),
}
COLLECTION_FORMATS = {"ssv": " ", "tsv": "\t", "pipes": "|"}
DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|"}
# Servers refuse or reroute these before the service sees them; an empty value often counts as none.
AWKWARD = {
    "path": r"^\.*$|[/\\<>%&*?#;]|.{256}",
    "header": r"^$|[^ -~]|^ | $",
    "cookie": r"^$|[^!-~]|[\",;\\%]",
    "query": r"^$",
}


@dataclass(frozen=True, slots=True)
class Style:
    """How a value is spelled. With `as_json` it is one JSON text."""

    name: str = "form"
    explode: bool = True
    delimiter: str = ","
    as_json: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Parameter:
    name: str
    location: str
    required: bool
    style: Style
    schema: Node
    examples: tuple[Any, ...] = ()
    documentation: str = ""

    def awkward(self, holds_many: bool) -> re.Pattern[str] | None:
        if self.style.as_json:
            return None
        pattern = AWKWARD.get(self.location, AWKWARD["query"])
        if holds_many and not (self.style.explode and self.style.name == "form"):
            pattern += f"|[=.{self.style.delimiter}]"
        return re.compile(pattern)


def declared_parameters(contract: Contract, *holders: Node) -> list[Node]:
    """An operation's own parameters replace its path's."""
    found: dict[tuple[str, str], Node] = {}
    for listed in (each for holder in holders for each in holder.get("parameters").elements()):
        node = contract.resolved(listed)
        name, location = node.text("name"), node.text("in")
        if not (fault := _fault_of(name, location)):
            found[location, name.lower() if location == "header" else name] = node
        elif node.flag("required"):
            raise node.error(fault)
        else:
            contract.warn(node, f"{fault} It is optional, so it is left out.")
    return list(found.values())


def _fault_of(name: str, location: str) -> str:
    if location not in LOCATIONS or not (name or location == "body"):
        return "a parameter needs a 'name', and 'in': path, query, header or cookie."
    if location in ("header", "cookie") and not HTTP_TOKEN.fullmatch(name):
        return f"'{name}' cannot be the name of a {location}."
    return ""


def read_parameters(contract: Contract, nodes: list[Node], path: str, at: Node) -> list[Parameter]:
    """Those outside the body: the path's in its order, then the rest."""
    wanted = dict.fromkeys(TEMPLATE.findall(path))
    in_path = {node.text("name"): node for node in nodes if node.text("in") == "path"}
    found = []
    for name in wanted:
        if name in in_path:
            found.append(read_parameter(contract, in_path[name]))
        else:
            contract.warn(at, f"{{{name}}} in '{path}' is not declared, so any text is sent.")
            found.append(Parameter(name, "path", True, Style("simple"), at.get("")))
    for name in sorted(in_path.keys() - wanted):
        contract.warn(in_path[name], f"the parameter '{name}' is ignored: '{path}' lacks it.")
    for location in ("query", "header", "cookie"):
        own = (n for n in nodes if n.text("in") == location and not _is_reserved(contract, n))
        found += [read_parameter(contract, node) for node in own]
    return found


def media_headers(contract: Contract, nodes: list[Node]) -> dict[str, str]:
    """2.0 lets a document demand `Accept` or `Content-Type` as a parameter."""
    found = {}
    for node in nodes if contract.is_swagger else ():
        name = node.text("name")
        if node.text("in") == "header" and name.lower() in MEDIA_HEADERS and node.flag("required"):
            offered = [each.value for each in node.get("enum").elements()] + examples_in(node)
            found[name.title()] = str(next(iter(offered), "application/json"))
    return found


def read_parameter(contract: Contract, node: Node) -> Parameter:
    location = node.text("in")
    media_type, media = next(node.get("content").entries(), ("", node))
    style = style_of(contract, node, location)
    return Parameter(
        name=node.text("name"),
        location=location,
        required=location == "path" or node.flag("required"),
        style=Style(style.name, as_json=True) if "json" in media_type else style,
        schema=schema_of(media),
        examples=examples_of(contract, media),
        documentation=node.text("description"),
    )


def schema_of(node: Node) -> Node:
    """In 2.0 a parameter or a header is its own schema."""
    return node if node.has("type") and not node.has("schema") else node.get("schema")


def style_of(contract: Contract, node: Node, location: str) -> Style:
    allowed = STYLES.get(location, STYLES["query"])
    if contract.is_swagger:
        listing = node.text("collectionFormat")
        return Style(allowed[0], listing == "multi", COLLECTION_FORMATS.get(listing, ","))
    name = node.text("style") or allowed[0]
    if name not in allowed:
        message = f"the style '{name}' does not apply in a {location}, so '{allowed[0]}' is used."
        contract.warn(node.get("style"), message)
        name = allowed[0]
    explode = node.flag("explode") if node.has("explode") else name == "form"
    return Style(name, explode, DELIMITERS.get(name, ","))


def examples_of(contract: Contract, node: Node) -> tuple[Any, ...]:
    """Those of a parameter or a media type."""
    named = (contract.optional(each) for _, each in node.get("examples").entries())
    values = [each.get("value").value for each in named]
    return (*examples_in(node), *(each for each in values if each is not None))


def _is_reserved(contract: Contract, node: Node) -> bool:
    name = node.text("name").lower() if node.text("in") == "header" else ""
    if name in TRANSPORT_HEADERS:
        contract.warn(node, f"the parameter '{node.text('name')}' is ignored: HTTP itself sets it.")
        return True
    return name in MEDIA_HEADERS or (name == "authorization" and not contract.is_swagger)
