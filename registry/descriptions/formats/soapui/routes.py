"""Works out the method, path and parameters of a REST or HTTP step."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote_plus

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.soapui.elements import (
    Unrunnable,
    child,
    children,
    config_of,
    entries,
    is_on,
    name_of,
    request_of,
    text,
)
from registry.descriptions.formats.soapui.properties import Properties
from registry.descriptions.literal.templates import PARAMS, split
from registry.descriptions.model.suite import Template

ORIGIN = re.compile(r"(?:\w+://)?[^/?]*")
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE")


@dataclass
class Route:
    """`origin` only tells one service from another. It is never called."""

    method: str
    origin: str
    service: str = ""
    path: str = ""
    values: dict[str, dict[str, Template]] = field(default_factory=dict)

    def of_style(self, style: str) -> dict[str, Template]:
        return self.values.setdefault(style, {})


def route_of(step: Element, properties: Properties) -> Route:
    config, request = config_of(step), request_of(step)
    endpoint = properties.expand(text(request, "endpoint").strip(), inline=True)
    if endpoint.startswith("${") and not endpoint.startswith(f"${{{PARAMS}"):
        raise Unrunnable("calls an address that an answer gave, and those are never called")
    if step.get("type") == "httprequest":
        address = ORIGIN.sub("", endpoint, count=1)
        route = Route(config.get("method", "GET"), endpoint.removesuffix(address))
        declared, given = _parameters(config), {}
    else:
        saved = config.get("resourcePath", "")
        method, declared, saved = _method(config, saved, properties.ledger.root)
        route = Route(method, endpoint.rstrip("/"), config.get("service", ""))
        address, given = (
            properties.expand(saved, inline=True),
            entries(child(request, "parameters")),
        )
    if route.method not in METHODS:
        raise Unrunnable(f"uses the method '{route.method}', which is not supported")
    _take_address(route, address, properties)
    for parameter in declared:
        _take_parameter(route, parameter, given, step, properties)
    return route


def _take_address(route: Route, address: Template, properties: Properties) -> None:
    path, _, query = address.partition("?")
    for plain, inside in split(path):
        route.path += plain
        if inside is not None:
            name = f"part{len(route.of_style('TEMPLATE')) + 1}"
            route.path += f"{{{name}}}"
            route.of_style("TEMPLATE")[name] = f"${{{inside}}}"
    route.path = re.sub("/+", "/", f"/{route.path}")
    for name, _, value in (each.partition("=") for each in query.split("&") if each):
        value = value if "${" in value else unquote_plus(value)
        route.of_style("QUERY")[unquote_plus(name)] = properties.ledger.passwords.hidden(
            name, value
        )


def _take_parameter(
    route: Route, parameter: Element, given: dict[str, str], step: Element, properties: Properties
) -> None:
    name, style = text(parameter, "name"), text(parameter, "style") or "QUERY"
    saved = given.get(name, text(parameter, "value") or text(parameter, "default"))
    if properties.is_written(step, name):
        properties.declare(variable := properties.variable(step, name), saved)
        value = f"${{{variable}}}"
    else:
        value = properties.ledger.passwords.hidden(name, properties.expand(saved))
    if value and style == "MATRIX":
        raise Unrunnable("has a matrix parameter, which is not supported")
    if name and (value or style == "TEMPLATE" or is_on(parameter, "required")):
        route.of_style(style)[name] = value


def _parameters(owner: Element) -> list[Element]:
    return children(child(owner, "parameters"), "parameter")


def _method(config: Element, path: str, root: Element) -> tuple[str, list[Element], str]:
    """The HTTP method, the parameters that it and its resources declare, and the whole path."""
    for service in children(root, "interface"):
        if name_of(service) == config.get("service"):
            base = service.get("basePath", "")
            for own, resource, declared in _resources(service, "", []):
                if _segments(path) in (_segments(own), _segments(f"{base}/{own}")):
                    for method in children(resource, "method"):
                        if name_of(method) == config.get("methodName"):
                            whole = _joined(base, own)
                            return method.get("method", ""), declared + _parameters(method), whole
    raise Unrunnable("calls a resource that the project does not describe")


def _resources(
    parent: Element, above: str, inherited: list[Element]
) -> Iterator[tuple[str, Element, list[Element]]]:
    for resource in children(parent, "resource"):
        path, declared = _joined(above, resource.get("path", "")), inherited + _parameters(resource)
        yield path, resource, declared
        yield from _resources(resource, path, declared)


def _joined(above: str, path: str) -> str:
    return f"{above}/{path}" if path else above


def _segments(path: str) -> list[str]:
    return [each for each in path.split("/") if each]
