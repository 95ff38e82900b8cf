"""The interface that a project carries: its cached WSDL, or an outline of its REST calls."""

import json
import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from registry.descriptions.files.xml import Element
from registry.descriptions.formats.soapui.elements import child, children, text
from registry.descriptions.formats.soapui.routes import Route

DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")
USER_INFO = re.compile(r"(?<=://)[^/@]*@")
SLOT = re.compile(r"\{([^{}]*)\}")
OUTLINE = "An outline of the calls that a SoapUI project makes. It says nothing of their answers."


def cached_files(interface: Element) -> dict[str, bytes]:
    """By address, the WSDL itself first."""
    cache, files = child(interface, "definitionCache"), {}
    first = None if cache is None else cache.get("rootPart")
    for part in sorted(children(cache, "part"), key=lambda each: text(each, "url") != first):
        if (content := child(part, "content")) is not None:
            # Old versions keep a document as elements. Text was decoded along with the project.
            saved = etree.tostring(content[0], encoding=str) if len(content) else content.text
            name = USER_INFO.sub("", text(part, "url")).replace("\\", "/") or "cached.wsdl"
            files[name] = DECLARATION.sub("", saved or "").strip().encode()
    return files


def outline(name: str, routes: Iterable[Route]) -> bytes:
    """An OpenAPI document that admits any answer."""
    paths: dict[str, dict[str, Any]] = {}
    spellings: dict[str, str] = {}
    for route in routes:
        path = spellings.setdefault(SLOT.sub("{}", route.path), route.path)
        parameters = [
            {"name": each, "in": "path", "required": True, "schema": {"type": "string"}}
            for each in dict.fromkeys(SLOT.findall(path))
        ]
        responses = {each: {"description": "Any answer."} for each in ("2XX", "3XX", "default")}
        operation = {"parameters": parameters, "responses": responses}
        paths.setdefault(path, {})[route.method.lower()] = operation
    info = {"title": name, "version": "1", "description": OUTLINE}
    return json.dumps({"openapi": "3.0.3", "info": info, "paths": paths}, indent=2).encode()
