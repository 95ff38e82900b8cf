"""The keywords of one schema that hold no other schema, in JSON Schema 2020-12's spelling.

A keyword with a value of the wrong kind is left out with a warning, so a validator always builds.
"""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeAlias

from registry.descriptions.files.documents import plain_value
from registry.descriptions.formats.openapi.json_text import plain
from registry.descriptions.formats.openapi.patterns import for_validator
from registry.descriptions.formats.openapi.references import Contract, Node
from registry.descriptions.values.validity import written

Schema: TypeAlias = dict[str, Any]

SCRIPT_LITERAL = re.compile(r"/(\^.*|.*\$)/([gimu]*)")
TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int, Decimal),
    "number": (int, Decimal),
    "boolean": (bool,),
    "null": (type(None),),
}
# The pattern as it was typed, which may still guide values where the validator cannot apply it.
TYPED_PATTERN = "x-pattern"
# A format beside a pattern or a list of values, which say more exactly what is wanted.
HINTED_FORMAT = "x-format"


def _is_number(value: Any) -> bool:
    return isinstance(value, int | Decimal) and not isinstance(value, bool)


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


TEXTS = ("format", "pattern", "contentEncoding")
BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
COUNTS = [
    end + of for end in ("min", "max") for of in ("Length", "Items", "Properties", "Contains")
]
EXPECTED: dict[str, tuple[str, Callable[[Any], bool]]] = {
    **dict.fromkeys(BOUNDS, ("a number", _is_number)),
    **dict.fromkeys(COUNTS, ("a whole number", lambda n: _is_number(n) and 0 <= n == int(n))),
    **dict.fromkeys(TEXTS, ("text", lambda value: isinstance(value, str))),
    "multipleOf": ("a number above 0", lambda value: _is_number(value) and value > 0),
    "uniqueItems": ("true or false", lambda value: isinstance(value, bool)),
    "enum": ("a list of values", lambda value: isinstance(value, list) and bool(value)),
    "const": ("a value", lambda value: True),
    "required": ("a list of property names", lambda value: isinstance(value, list)),
    "dependentRequired": (
        "lists of property names",
        lambda value: isinstance(value, dict) and all(map(_is_names, value.values())),
    ),
}


def plain_keywords(contract: Contract, node: Node) -> Schema:
    schema: Schema = {}
    for key, value in node.value.items():
        if key not in EXPECTED or _is_flag_of_old(key, value):
            continue
        if isinstance(value, str) and key not in (*TEXTS, "const"):
            value = plain_value(value)
        wanted, holds = EXPECTED[key]
        if holds(value):
            schema[key] = min(int(value), 2**62) if key in COUNTS else plain(value)
        else:
            contract.warn(node.get(key), f"'{key}' is ignored, since it must be {wanted}.")
    for bound, exclusive in zip(BOUNDS[:2], BOUNDS[2:], strict=True):
        if node.get(exclusive).value is True and bound in schema:
            schema[exclusive] = schema.pop(bound)
    if "required" in schema:
        schema["required"] = list(dict.fromkeys(map(written, schema["required"])))
    _add_type(contract, node, schema)
    _check_enum(contract, node, schema)
    _check_pattern(contract, node, schema)
    if "format" in schema and not schema.keys().isdisjoint((TYPED_PATTERN, "enum", "const")):
        schema[HINTED_FORMAT] = schema.pop("format")
    if examples := examples_in(node):
        schema["examples"] = plain(examples)
    return schema


def examples_in(node: Node) -> list[Any]:
    listed = node.get("examples").value
    single = (node.get(key).value for key in ("example", "x-example", "default"))
    found = [*(listed if isinstance(listed, list) else ()), *single]
    return [each for each in found if each is not None]


def _is_flag_of_old(key: str, value: Any) -> bool:
    """Before 3.1 these are flags, and a 2.0 parameter is its own schema."""
    return isinstance(value, bool) and key in ("required", *BOUNDS[2:])


def _add_type(contract: Contract, node: Node, schema: Schema) -> None:
    declared = node.get("type").value
    if declared == "file":
        schema.update(type=["string"], format="binary")
    elif declared is not None:
        names = declared if isinstance(declared, list) else [declared]
        names = ["null" if name is None else name for name in names]
        if not names or not all(str(name) in TYPES for name in names):
            message = f"the type '{declared}' is ignored. Use one of {', '.join(TYPES)}."
            contract.warn(node.get("type"), message)
            return
        schema["type"] = list(dict.fromkeys(names))


def _check_enum(contract: Contract, node: Node, schema: Schema) -> None:
    if "enum" not in schema or len(schema.get("type", ())) != 1:
        return
    kind = TYPES[schema["type"][0]]
    listed = [each if type(each) in kind else _respelled(each, kind) for each in schema["enum"]]
    if any(type(each) in kind or each is None for each in listed):
        schema["enum"] = listed
    else:
        message = f"this 'enum' is ignored: none of its values is of type {schema['type'][0]}."
        contract.warn(node.get("enum"), message)
        del schema["enum"]


def _respelled(value: Any, kind: tuple[type, ...]) -> Any:
    """A quote too few or too many turns "1" into 1, or true into "true"."""
    if isinstance(value, int | Decimal) and str in kind:
        return written(value)
    unquoted = plain_value(value) if isinstance(value, str) else value
    return unquoted if type(unquoted) in kind else value


def _check_pattern(contract: Contract, node: Node, schema: Schema) -> None:
    if "pattern" not in schema:
        return
    typed = schema.pop("pattern")
    if literal := SCRIPT_LITERAL.fullmatch(typed):
        message = f"the pattern '{typed}' is read without its slashes, with which nothing matches."
        contract.warn(node.get("pattern"), message)
        typed = ("(?i)" if "i" in literal[2] else "") + literal[1]
    schema[TYPED_PATTERN] = typed
    if (usable := for_validator(typed)) is not None:
        schema["pattern"] = usable
    else:
        message = f"the pattern '{typed}' is not checked: it is no ECMAScript regular expression."
        contract.warn(node.get("pattern"), message)
