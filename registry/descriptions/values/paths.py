"""Paths into a message, such as `guest.rooms[0]`."""

import re
from collections.abc import Callable, Iterator
from typing import TypeAlias

from registry.descriptions.values.shapes import Anything, Field, Many, OneOf, Record, Shape, Value

Path: TypeAlias = tuple[str | int, ...]

PART = re.compile(r"\[(\d{1,6})\]|([^.\[\]]+)")


def parse_path(text: str) -> Path:
    return tuple(name or int(index) for index, name in PART.findall(text))


def path_text(path: Path) -> str:
    return "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in path).removeprefix(".")


def overlap(one: Path, other: Path) -> bool:
    """Whether either path lies within the other."""
    return all(a == b for a, b in zip(one, other, strict=False))


def value_at(value: Value, path: Path) -> Value:
    """Null where the path leads nowhere. A name after a list is read from each item, as in OCL."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif not isinstance(value, list):
            return None
        elif isinstance(key, int):
            value = value[key] if 0 <= key < len(value) else None
        else:
            found = (item.get(key) for item in _flattened(value) if isinstance(item, dict))
            value = [
                item
                for each in found
                for item in (each if isinstance(each, list) else [each])
                if item is not None
            ]
    return value


def _flattened(items: list[Value]) -> Iterator[Value]:
    """Without recursion, since a service chooses the depth."""
    waiting = items[::-1]
    while waiting:
        if isinstance(item := waiting.pop(), list):
            waiting += reversed(item)
        else:
            yield item


def leaves(value: Value, path: Path = ()) -> Iterator[tuple[Path, Value]]:
    """Each simple value within it, other than null, with its path."""
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, (*path, key))
    elif value is not None:
        yield path, value


def with_leaves(value: Value, change: Callable[[Value], Value]) -> Value:
    """A copy in plain dicts and lists, with each simple value changed."""
    if isinstance(value, dict):
        return {key: with_leaves(each, change) for key, each in value.items()}
    if isinstance(value, list):
        return [with_leaves(each, change) for each in value]
    return change(value)


def fields_of(shape: Shape | None, depth: int = 8) -> dict[str, Field]:
    """The fields that a value of this shape may have, in any of its alternatives."""
    if isinstance(shape, Record):
        return shape.fields
    found: dict[str, Field] = {}
    if isinstance(shape, OneOf) and depth:
        for alternative in shape.alternatives:
            found = fields_of(alternative, depth - 1) | found
    return found


def field_at(shape: Shape | None, path: Path) -> Field | None:
    field = Field(name="", shape=shape) if shape else None
    for key in path:
        if field is None:
            break
        field = _step(field.shape, key)
    return field


def map_entry_at(shape: Shape, path: Path) -> Field | None:
    """A field for the path if it leads into a map, which takes any key."""
    holders = (field_at(shape, path[:length]) for length in reversed(range(len(path))))
    holder = next((each.shape for each in holders if each), None)
    if isinstance(holder, Record) and holder.is_map:
        return Field(name=str(path[-1]), shape=Anything(), required=False)
    return None


def _step(shape: Shape, key: str | int) -> Field | None:
    if isinstance(shape, Many):
        if isinstance(key, int):
            return Field(name="", shape=shape.item, required=key < shape.min_items)
        inner = fields_of(shape.item).get(key)
        if inner is None or isinstance(inner.shape, Many):
            return inner
        return Field(name=key, shape=Many(item=inner.shape))
    if isinstance(shape, Anything):
        return Field(name=str(key), shape=shape, required=False)
    return fields_of(shape).get(str(key))
