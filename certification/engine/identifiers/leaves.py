"""The places in a message that could hold an identifier."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from certification.engine.identifiers.fields import field_name
from certification.engine.identifiers.names import ID_WORDS, held_in, is_reference, words
from registry.descriptions.values.paths import Path, fields_of
from registry.descriptions.values.shapes import (
    Anything,
    Many,
    Number,
    OneOf,
    Shape,
    Text,
    Value,
    item_of,
)

DEPTH = 3
MOST_LEAVES = 400
UNKNOWN = Anything()


class Leaf(NamedTuple):
    """`holder` is the kind of thing whose field this is."""

    path: Path
    shape: Shape
    holder: str

    @property
    def words(self) -> tuple[str, ...]:
        return words(field_name(self.path))

    @property
    def is_id(self) -> bool:
        around = [each for each in self.path if isinstance(each, str)][-2:-1]
        return bool(self.words) and (self.words[-1] in ID_WORDS or any(map(is_reference, around)))

    @property
    def key(self) -> str:
        """The same for `petId` anywhere and for `id` in a pet."""
        name = "".join(self.words)
        is_whole = len(self.words) > 1 or name.startswith(self.holder)
        return name if is_whole else self.holder + name

    @property
    def is_token(self) -> bool:
        """A bare `token` is issued by the service, and never chosen by its caller."""
        return self.words == ("token",)

    def is_field_of(self, thing: str) -> bool:
        return self.holder == thing and all(isinstance(each, str) for each in self.path)

    def identifies(self, thing: str) -> bool:
        """An `accountId` identifies a user account; a `petOwnerId` does not identify a pet."""
        what = self.key.removesuffix(self.words[-1]) if self.is_id else None
        return what == thing or bool(what and thing.endswith(what))


def declared(shape: Shape | None, holder: str) -> list[Leaf]:
    """Those near the top of a shape. A list stands for its first item."""
    return list(islice(_declared(shape, holder, (), DEPTH), MOST_LEAVES))


def present(shape: Shape, value: Value, holder: str, path: Path = ()) -> Iterator[Leaf]:
    """All those in a value, however deep, and whether or not the value fits the shape."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from present(_item(shape), item, holder, (*path, index))
    elif isinstance(value, dict):
        fields = fields_of(shape)
        for name, each in value.items():
            inner = fields[name].shape if name in fields else UNKNOWN
            is_record = isinstance(each[0] if isinstance(each, list) and each else each, dict)
            kind = held_in(name, holder) if is_record else holder
            yield from present(inner, each, kind, (*path, name))
    elif value is not None and (_is_open(item := _item(shape)) or isinstance(item, Anything)):
        yield Leaf(path, item, holder)


def _declared(shape: Shape | None, holder: str, path: Path, depth: int) -> Iterator[Leaf]:
    if shape is None or len(path) > 2 * DEPTH:
        return
    if isinstance(shape, Many):
        yield from _declared(shape.item, holder, (*path, 0), depth)
    elif _is_open(item := _item(shape)):
        yield Leaf(path, item, holder)
    elif depth:
        for name, field in fields_of(shape).items():
            kind = holder if _is_open(_item(field.shape)) else held_in(name, holder)
            yield from _declared(field.shape, kind, (*path, name), depth - 1)


def _item(shape: Shape) -> Shape:
    """What a list holds, or the first plain member of a union."""
    if isinstance(shape, OneOf):
        return next(filter(_is_open, shape.alternatives), shape)
    return item_of(shape)


def _is_open(shape: Shape) -> bool:
    return isinstance(shape, Text | Number) and shape.enumeration is None
