"""JSONPath, with the `.length()` that SoapUI's library adds."""

import json
from functools import lru_cache
from typing import Any

import jsonpath

from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.wording import clipped

LENGTH = (".length()", ".size()")
FAILURES = (jsonpath.JSONPathError, ValueError, ArithmeticError, TypeError, RecursionError)


class Number(float):
    """Compares as a number in a filter, and keeps the digits that it came with."""

    def __init__(self, digits: str) -> None:
        self.digits = digits

    def __str__(self) -> str:
        return self.digits


@lru_cache(maxsize=1024)
def compiled(path: str) -> jsonpath.JSONPath | jsonpath.CompoundJSONPath:
    plain = path.rpartition(".")[0] if path.endswith(LENGTH) else path
    try:
        return jsonpath.compile(plain.replace(".[", "[") if "..[" not in plain else plain)
    except Exception as error:  # a pattern in a filter fails in its own library's ways
        cause = str(error).partition("\n")[0]
        raise Undefined(f"the JSONPath '{clipped(path, 80)}' cannot be read: {cause}") from error


def select_json(text: str, path: str) -> list[Any]:
    query = compiled(path)
    try:
        document = json.loads(text, parse_float=Number)
    except (ValueError, RecursionError):
        return []
    if isinstance(document, str):  # the library would parse it again
        return [document] if path == "$" else []
    try:
        found = query.findall(document)
    except FAILURES as error:
        raise Undefined(f"the JSONPath '{clipped(path, 80)}' cannot be worked out") from error
    if not path.endswith(LENGTH):
        return found
    sizes = [len(each) for each in found if isinstance(each, list | dict)]
    return sizes if is_definite(path) else [*sizes, len(found)]


def is_definite(path: str) -> bool:
    """Whether the path can select only one value."""
    query = compiled(path)
    return isinstance(query, jsonpath.JSONPath) and query.singular_query()
