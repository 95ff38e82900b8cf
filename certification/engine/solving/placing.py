"""Puts one value into a message and keeps the rest of it valid."""

from certification.engine.values.valid import Builder, simplest
from registry.descriptions.values.paths import Path, field_at
from registry.descriptions.values.shapes import Fields, Many, OneOf, Record, Shape, Value
from registry.descriptions.values.validity import violation


def placed(shape: Shape, whole: Value, path: Path, value: Value) -> Value:
    """A copy of `whole`. Null takes the field away, or makes it nil where it must stay."""
    if not path:
        return value
    key, rest = path[0], path[1:]
    if isinstance(shape, OneOf):
        holders = [each for each in shape.alternatives if field_at(each, path)]
        if fitting := [each for each in holders if not violation(each, whole)]:
            return placed(fitting[0], whole, path, value)
        if holders:
            return placed(holders[0], simplest(holders[0]), path, value)
    if isinstance(shape, Many):
        return _in_list(shape, whole if isinstance(whole, list) else [], path, value)
    fields: Fields = whole if isinstance(whole, dict) else {}
    field = shape.fields.get(str(key)) if isinstance(shape, Record) else None
    if field is None or not isinstance(shape, Record):
        return {**fields, key: placed(Shape(), fields.get(str(key)), rest, value)}
    if value is None and not (rest and fields.get(field.name)):
        kept = {name: each for name, each in fields.items() if name != key}
        return kept | {field.name: None} if field.required and field.nullable and not rest else kept
    inner = fields.get(field.name)
    if rest and inner is None:
        inner = simplest(field.shape)
    if field.name not in fields:
        fields = Builder().with_room(shape.content, field, fields)
    return {**fields, field.name: placed(field.shape, inner, rest, value)}


def completed(shape: Shape, value: Value) -> Value:
    """The value with the required fields that its writer left out."""
    if isinstance(shape, Many) and isinstance(value, list):
        return [completed(shape.item, item) for item in value]
    if not (isinstance(shape, Record) and isinstance(value, dict)):
        return value
    whole = Builder().least(shape.content)
    for name, each in value.items():
        field = shape.fields.get(name)
        whole = placed(shape, whole, (name,), completed(field.shape, each) if field else each)
    return whole


def _in_list(shape: Many, items: list[Value], path: Path, value: Value) -> list[Value]:
    index = path[0]
    if isinstance(index, str):
        return [placed(shape.item, item, path, value) for item in items or [simplest(shape.item)]]
    if value is None and len(path) == 1:
        return items[:index]
    items = Builder().items(shape, index + 1, items) if index >= len(items) else list(items)
    items[index] = placed(shape.item, items[index], path[1:], value)
    return items
