"""Validates JSON values, and says in plain words what is wrong."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Any

from jsonschema_rs import (
    Draft202012Validator,
    JsonTextValidator,
    ValidationError,
    ValidationErrorKind,
)

from registry.descriptions.formats.openapi.json_text import dumped, parsed
from registry.descriptions.formats.openapi.keywords import Schema
from registry.descriptions.formats.openapi.schemas import NOTHING, Reading, Schemas, references_in
from registry.descriptions.values.paths import path_text
from registry.descriptions.values.shapes import Value

LONGEST_SHOWN = 60
SURROGATE = re.compile(r"[\ud800-\udfff]")
TIMESTAMP = re.compile(r"(\d{4}-\d\d-\d\d)[Tt ]([01]\d|2[0-4]):[0-5]\d[\d:.,+\-Zz]*(\[.+\])?")
PHRASES = {
    "minimum": "below its minimum of {limit}",
    "maximum": "above its maximum of {limit}",
    "exclusiveMinimum": "not above {limit}",
    "exclusiveMaximum": "not below {limit}",
    "minLength": "shorter than its minimum length of {limit}",
    "maxLength": "longer than its maximum length of {limit}",
    "minItems": "with fewer items than its minimum of {limit}",
    "maxItems": "with more items than its maximum of {limit}",
    "minProperties": "with fewer properties than its minimum of {limit}",
    "maxProperties": "with more properties than its maximum of {limit}",
    "multipleOf": "not a multiple of {multiple_of}",
    "pattern": "which does not match the pattern {pattern}",
    "format": "not a valid {format}",
    "enum": "not one of the listed values",
    "const": "not {expected_value}",
    "uniqueItems": "which holds the same item twice",
    "anyOf": "which fits none of its alternatives",
    "oneOf": "which fits more than one of its alternatives",
}


def _is_timestamp(text: str) -> bool:
    """Many stacks leave out the zone or the seconds, which no reader misunderstands."""
    try:
        return bool((found := TIMESTAMP.fullmatch(text)) and date.fromisoformat(found[1]))
    except ValueError:
        return False


class Check:
    """Built on first use."""

    def __init__(self, schemas: Schemas, schema: Schema) -> None:
        self._schemas, self._schema = schemas, schema

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        definitions = self._schemas.closure(list(references_in(self._schema)))
        tolerant = self._schemas.reading is Reading.TOLERANT
        return {
            "schema": {"allOf": [self._schema], "$defs": definitions},
            "formats": {"date-time": _is_timestamp} if tolerant else None,
            "validate_formats": True,
            "offline": True,
        }

    @cached_property
    def _validator(self) -> Draft202012Validator:
        return Draft202012Validator(**self._arguments)

    @cached_property
    def _text_validator(self) -> JsonTextValidator:
        return JsonTextValidator(**self._arguments)

    def admits_text(self, content: bytes) -> bool:
        """Makes no values, and so is quicker. Only `admits` can judge what this refuses."""
        try:
            return self._text_validator.is_valid(content)
        except ValueError:
            return False

    def admits(self, value: Value) -> bool:
        try:
            return self._validator.is_valid(value)
        except UnicodeError:
            with suppress(RecursionError):
                return self.admits(_mended(value))
        except ValueError:
            pass
        return False

    def complaint(self, value: Value, whole: str = "the body", prefix: str = "") -> str:
        """Empty when the value is valid, and when it is beyond judging."""
        validator = self._validator
        try:
            if not validator.is_valid(value):
                validator.validate(value)
        except ValidationError as error:
            return _explained(_nearest(error), value, whole, prefix)
        except UnicodeError:  # the validator cannot take half a surrogate pair
            with suppress(RecursionError):
                return self.complaint(_mended(value), whole, prefix)
        except ValueError:  # nesting past the validator's limit
            pass
        return ""


def _mended(value: Value) -> Value:
    return parsed(SURROGATE.sub("\ufffd", dumped(value)))


def _nearest(error: ValidationError) -> ValidationError:
    """Where no alternative fits, the complaint of the one that was evidently meant."""
    branches = getattr(error.kind, "context", None)
    if not branches or not all(branches):
        return error
    depth = len(error.instance_path)

    def distance(errors: list[ValidationError]) -> tuple[bool, bool, int]:
        kinds = {(each.kind.name, len(each.instance_path) - depth) for each in errors}
        return ("type", 0) in kinds, bool(kinds & {("enum", 1), ("const", 1)}), len(errors)

    best, *others = sorted(branches, key=distance)
    return error if others and distance(others[0]) == distance(best) else _nearest(best[0])


def _explained(error: ValidationError, value: Value, whole: str, prefix: str) -> str:
    def named(*steps: str | int) -> str:
        return path_text((*filter(None, [prefix]), *error.instance_path, *steps)) or whole

    kind, details = error.kind.name, error.kind.as_dict()
    if kind == "required":
        return f"{named(details['property'])} is missing"
    if kind in ("additionalProperties", "unevaluatedProperties"):
        return f"{named(details['unexpected'][0])} is not a declared property"
    if kind == "falseSchema" or (kind == "not" and details["schema"] == NOTHING["not"]):
        return f"{named()} may not be sent"
    if isinstance(error.kind, ValidationErrorKind.BacktrackLimitExceeded):
        return ""
    if kind == "type":
        phrase = f"not of type {' or '.join(details['types'])}"
    else:
        phrase = PHRASES.get(kind, f"which breaks the schema's '{kind}'").format_map(details)
    return f"{named()} is {_shown(value, error.instance_path)}, {phrase}"


def _shown(value: Value, steps: Sequence[str | int]) -> str:
    for step in steps:
        value = value[str(step) if isinstance(value, dict) else step]
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "an array"
    text = dumped(value) if isinstance(value, str | bool | None) else str(value)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}…"
