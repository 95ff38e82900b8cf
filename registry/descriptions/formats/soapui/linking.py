"""Finds the operation of the interface that a request step calls."""

import re
from collections import Counter
from urllib.parse import unquote

from registry.descriptions.files.xml import Element, local
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.soapui.elements import Unrunnable, children, name_of, text
from registry.descriptions.formats.soapui.interfaces import SLOT
from registry.descriptions.formats.soapui.routes import Route
from registry.descriptions.formats.wsdl.model import WsdlInterface, WsdlOperation
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.suite import Template

ELSEWHERE = "calls another service than the one under audition"


class Linker:
    """Without an interface, a step is named as the project names it."""

    def __init__(self, root: Element, interface: Interface | None, routes: list[Route]) -> None:
        self.interface = interface
        self._declared = {name_of(each): each for each in children(root, "interface")}
        self._routes = of_main_service(routes)
        bindings = interface.bindings if isinstance(interface, WsdlInterface) else ()
        self._bindings = {each.name for each in bindings} & set(map(self._binding, self._declared))

    def soap(self, config: Element) -> str:
        holder, name = text(config, "interface"), text(config, "operation")
        for each in children(self._declared.get(holder), "operation"):
            if name_of(each) == name:
                name = each.get("bindingOperationName") or name
                break
        if self.interface is None:
            return name or "unnamed"
        binding = self._binding(holder)
        if self.interface.kind != "wsdl" or (self._bindings and binding not in self._bindings):
            raise Unrunnable(f"{ELSEWHERE}: '{holder}'")
        found = [
            each
            for each in self.interface.operations.values()
            if isinstance(each, WsdlOperation) and each.declared_name == name
        ]
        if not found:
            raise Unrunnable(f"calls '{name}', which the interface does not have")
        return max(found, key=lambda each: any(b.name == binding for b in each.bindings)).name

    def rest(self, route: Route) -> tuple[str, dict[str, Template]]:
        """The operation, and the values for its path."""
        if self.interface is None:
            return f"{route.method} {route.path}", route.of_style("TEMPLATE")
        is_ours = any(_same_service(route, each) for each in self._routes)
        if self.interface.kind != "openapi" or not is_ours:
            raise Unrunnable(ELSEWHERE)
        fits = [
            (each.path.count("/"), len(SLOT.sub("", each.path)), each.name, values)
            for each in self.interface.operations.values()
            if isinstance(each, RestOperation) and each.method == route.method
            if (values := _fit(each.path, route)) is not None
        ]
        if not fits:
            raise Unrunnable(
                f"calls {route.method} {route.path}, which the interface does not have"
            )
        return max(fits, key=lambda each: each[:2])[2:]

    def _binding(self, interface: str) -> str:
        declared = self._declared.get(interface)
        return "" if declared is None else local(declared.get("bindingName", ""))


def of_main_service(routes: list[Route]) -> list[Route]:
    """Those at the address that most steps call, and the others of the same REST services."""
    origins = Counter(each.origin for each in routes)
    main = max(origins, key=origins.__getitem__, default="")
    services = {each.service for each in routes if each.origin == main} - {""}
    return [each for each in routes if each.origin == main or each.service in services]


def _same_service(one: Route, other: Route) -> bool:
    return one.origin == other.origin or one.service == other.service != ""


def _fit(template: str, route: Route) -> dict[str, Template] | None:
    """The end of the route must fit, since a document may keep a base path in its servers."""
    template = re.split("[?#]", template)[0].rstrip("/")
    pieces = SLOT.split(template)
    base = ".*?" if template else ""
    pattern = base + "([^/]+)".join(map(re.escape, pieces[::2]))
    if not (found := re.fullmatch(pattern, route.path.rstrip("/"))):
        return None
    given = route.of_style("TEMPLATE")
    if missing := [each for each in SLOT.findall(route.path) if each not in given]:
        raise Unrunnable(f"has no value for '{missing[0]}' in its path")
    values = (SLOT.sub(lambda slot: given.get(slot[1], ""), unquote(e)) for e in found.groups())
    return dict(zip(pieces[1::2], values, strict=True))
