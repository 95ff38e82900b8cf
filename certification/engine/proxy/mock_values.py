"""The values that a proxy's mock answers with. The plainest alone would seldom satisfy a caller."""

from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from random import Random

from certification.engine.values.valid import NoValue, draw, simplest
from registry.descriptions.values.shapes import Flag, Many, Number, Record, Shape, Value
from registry.descriptions.values.validity import violation

DEEPEST = 4
MOST_FIELDS = 60


@lru_cache(256)
def invented(shape: Shape, style: int) -> Value:
    """Every other style is ample: nothing is missing, empty, false or zero."""
    if style % 2 == 0:
        return _ample(shape, DEEPEST)
    return simplest(shape) if style == 1 else draw(shape, Random(style))


def _ample(shape: Shape, depth: int) -> Value:
    plain = simplest(shape)
    if shape.examples or shape.enumeration or not depth:
        return plain
    wished: list[Value] = []
    if isinstance(shape, Flag):
        wished = [True]
    elif isinstance(shape, Number) and not plain:
        wished = [1 if isinstance(plain, int) else Decimal(1)]
    elif isinstance(shape, Many):
        with suppress(NoValue):
            wished = [[_ample(shape.item, depth)] * max(shape.min_items, 1)]
    elif isinstance(shape, Record) and isinstance(plain, dict):
        for field in list(shape.fields.values())[:MOST_FIELDS]:
            with suppress(NoValue):
                fuller = plain | {field.name: _ample(field.shape, depth - 1)}
                is_welcome = field.name in plain or not field.name.lower().startswith("err")
                plain = fuller if is_welcome and not violation(shape, fuller) else plain
    return next((each for each in wished if not violation(shape, each)), plain)
