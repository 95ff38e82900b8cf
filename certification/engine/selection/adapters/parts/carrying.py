"""Moves values from one message into another. The engine and generated clients both run this."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any


def carried(message: Any, moves: Sequence[Any], frame: Any = None) -> Any:
    """Each move is a source path, a target path, and for a list the moves of its items.

    `frame` holds the records that the target must have even where they stay empty.
    """
    target = deepcopy(frame)
    for source, destination, inner in moves:
        value = value_in(message, source)
        if inner is not None and isinstance(value, list):
            value = [carried(item, inner) for item in value]
            value = [{} if item is None and inner and inner[0][1] else item for item in value]
        if value is not None:
            target = put_in(target, destination, value)
    return target


def value_in(message: Any, path: Sequence[str]) -> Any:
    for name in path:
        message = message.get(name) if isinstance(message, dict) else None
    return message


def put_in(message: Any, path: Sequence[str], value: Any) -> Any:
    if not path:
        return value
    fields = message or {}
    return {**fields, path[0]: put_in(fields.get(path[0]), path[1:], value)}
