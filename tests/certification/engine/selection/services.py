"""Small REST services made of functions, each with its OpenAPI document."""

import json
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from certification.engine.options import Options
from certification.engine.selection.examples import read_examples
from certification.engine.selection.selecting import select
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.support.servers import serve


def schema(kind):
    """A dict is an object, whose names end in `?` where optional. A list is an array."""
    if isinstance(kind, list):
        return {"type": "array", "items": schema(kind[0])}
    if isinstance(kind, dict):
        return {
            "type": "object",
            "required": [name for name in kind if not name.endswith("?")],
            "properties": {name.rstrip("?"): schema(each) for name, each in kind.items()},
        }
    name, _, form = kind.partition(":")
    return {"type": name} | ({"format": form} if form else {})


def api(operations, method="post", title="Api"):
    """Each operation is its inputs and its result."""
    paths = {}
    for number, (name, (inputs, result)) in enumerate(operations.items()):
        answer = {"description": "", "content": {"application/json": {"schema": schema(result)}}}
        operation = {"operationId": name, "responses": {"200": answer}}
        if method == "get":
            operation["parameters"] = [
                {"name": key, "in": "query", "required": True, "schema": schema(each)}
                for key, each in inputs.items()
            ]
        else:
            content = {"application/json": {"schema": schema(inputs)}}
            operation["requestBody"] = {"required": True, "content": content}
        paths[f"/{number}"] = {method: operation}
    document = {"openapi": "3.0.3", "info": {"title": title, "version": "1"}, "paths": paths}
    return Bundle([("openapi.json", json.dumps(document).encode())])


def interface(bundle):
    return read_specification(bundle).interface


@contextmanager
def running(*functions):
    """Gives the endpoint, and the calls heard as (function's index, inputs)."""
    heard = []

    def handle(call):
        address = urlsplit(call.path)
        query = {name: json.loads(text) for name, text in parse_qsl(address.query)}
        index, inputs = int(address.path[1:]), json.loads(call.body) if call.body else query
        heard.append((index, inputs))
        try:
            return 200, "application/json", json.dumps(functions[index](**inputs))
        except (ArithmeticError, LookupError):
            return 400, "application/json", "{}"

    with serve(handle) as endpoint:
        yield endpoint, heard


def options(endpoint, **more):
    return Options(endpoint=endpoint, **{"policy": LOOPBACK, "side_effects": True} | more)


def examples_of(required, text, pattern=""):
    return read_examples(read_specification(required), ("examples", text.encode()), pattern)


def selected(required, candidate, text, endpoint, pattern="", confirm=False, **more):
    examples = examples_of(required, text, pattern)
    *_, last = select(examples, interface(candidate), options(endpoint, **more), confirm=confirm)
    return last.selection
