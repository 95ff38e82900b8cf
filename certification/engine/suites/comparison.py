"""Compares two answers field by field, by value."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest

from registry.descriptions.expressions.operators import about_equal, as_list, equal
from registry.descriptions.values.paths import Path, field_at, path_text
from registry.descriptions.values.shapes import Number, Shape, Value, item_of
from registry.descriptions.values.validity import written


@dataclass(frozen=True, slots=True)
class Mismatch:
    path: Path
    expected: Value
    actual: Value


def field_of(path: Path) -> str:
    """`result.items.id`, for the id of any item."""
    return path_text(("result", *(key for key in path if isinstance(key, str))))


def spot_of(path: Path) -> str:
    """`result.items[2].id`."""
    return path_text(("result", *path))


def is_within(path: Path, fields: Collection[str]) -> bool:
    heads = (path[:length] for length in range(len(path) + 1))
    return any(field_of(head) in fields or spot_of(head) in fields for head in heads)


@dataclass(frozen=True)
class Comparison:
    """With `only`, no other field counts. `shape` tells which numbers may have been rounded."""

    shape: Shape | None = None
    ignore: Collection[str] = ()
    unordered: Collection[str] = ()
    only: Collection[str] | None = None

    def mismatches(self, expected: Value, actual: Value, path: Path = ()) -> Iterator[Mismatch]:
        if (self.ignore and is_within(path, self.ignore)) or not self._bears_on(path):
            return
        if isinstance(expected, dict) and isinstance(actual, dict):
            for key in expected | actual:
                yield from self.mismatches(expected.get(key), actual.get(key), (*path, key))
        elif isinstance(actual, list) and not isinstance(expected, dict):
            yield from self._of_lists(as_list(expected), actual, path)
        elif not self._is_same(expected, actual, path):
            yield Mismatch(path, expected, actual)

    def _of_lists(self, wanted: list[Value], got: list[Value], path: Path) -> Iterator[Mismatch]:
        if field_of(path) in self.unordered:
            got = self._aligned(wanted, got, path)
        if len(wanted) != len(got) and self._names_no_item(path):
            yield Mismatch(path, wanted, got)
            return
        for index, pair in enumerate(zip_longest(wanted, got)):
            yield from self.mismatches(*pair, (*path, index))

    def _aligned(self, wanted: list[Value], got: list[Value], path: Path) -> list[Value]:
        """The items that came, each in the place of its equal where it has one."""
        spare, placed = list(got), {}
        for index, item in enumerate(wanted):
            for position, other in enumerate(spare):
                if not any(self.mismatches(item, other, (*path, index))):
                    placed[index] = spare.pop(position)
                    break
        if len(wanted) != len(got):
            return got
        return [placed[index] if index in placed else spare.pop(0) for index in range(len(got))]

    def _bears_on(self, path: Path) -> bool:
        if self.only is None or is_within(path, self.only):
            return True
        starts = (f"{field_of(path)}.", f"{spot_of(path)}.", f"{spot_of(path)}[")
        return any(each.startswith(starts) for each in self.only)

    def _names_no_item(self, path: Path) -> bool:
        """A check of `items[0]` alone does not mind how many items follow."""
        if self.only is None or is_within(path, self.only):
            return True
        return any(each.startswith(f"{field_of(path)}.") for each in self.only)

    def _is_same(self, expected: Value, actual: Value, path: Path) -> bool:
        if isinstance(actual, Decimal) and not actual.is_finite():
            return written(expected) == written(actual)
        if equal(expected, actual):
            return True
        shape = item_of(field.shape) if (field := field_at(self.shape, path)) else None
        return isinstance(shape, Number) and shape.floating and about_equal(expected, actual)
