"""Values that may be somebody's identifier, in fields whose names do not say so."""

import re
from random import Random

from certification.engine.identifiers.leaves import Leaf
from certification.engine.identifiers.names import WORD
from certification.engine.solving.strangers import stranger
from certification.engine.values.valid import edges
from registry.descriptions.values.shapes import Number, Shape, Text, Value

FAR = 99_999  # a narrower range is taken for a scale, and a smaller number may be in use
CODE = re.compile(r"[A-Za-z]{1,10}[-_]\w*\d\w*|[0-9A-Fa-f]{8}(-?[0-9A-Fa-f]{4}){4}[0-9A-Fa-f]*")
# Even a creator points with these, as a transfer does.
POINTERS = frozenset(
    {"from", "to", "into", "source", "src", "target", "destination", "dest", "parent", "owner"}
    | {"sender", "recipient", "receiver", "payer", "payee", "assignee"}
)
MEASURING = frozenset({"amount", "count", "max", "maximum", "min", "minimum", "num", "total"})
QUANTITIES = MEASURING | (
    {"quantity", "qty", "size", "length", "width", "height", "depth", "weight", "volume", "radius"}
    | {"distance", "speed", "temperature", "capacity", "stock", "limit", "offset", "threshold"}
    | {"price", "cost", "fee", "sum", "balance", "salary", "cent", "percent", "percentage", "rate"}
    | {"age", "year", "month", "week", "day", "hour", "minute", "second", "time", "timestamp"}
    | {"duration", "timeout", "delay", "interval", "ttl", "score", "rating", "priority", "level"}
    | {"delta", "factor", "operand", "precision", "a", "b", "n", "x", "y", "z"}
)


def is_suspect(leaf: Leaf, value: Value) -> bool:
    """A whole number that is no plain quantity, or text such as `K-1001` or a UUID."""
    if isinstance(leaf.shape, Text):
        return isinstance(value, str) and CODE.fullmatch(value) is not None
    return _is_wide(leaf.shape) and not _is_quantity(leaf)


def points(leaf: Leaf) -> bool:
    return not POINTERS.isdisjoint(leaf.words)


def is_far_bound(shape: Shape, value: Value) -> bool:
    """At an end of a wide range, or just past it, where no service has counted to."""
    if not (isinstance(shape, Number) and isinstance(value, int) and abs(value) >= FAR):
        return False
    return any(end is not None and abs(value - end) <= 1 for end in (shape.minimum, shape.maximum))


def stand_in(shape: Shape, random: Random) -> Value:
    value = stranger(shape, random)
    return max(edges(shape)) if isinstance(value, int) and value < FAR // 2 else value


def _is_wide(shape: Shape) -> bool:
    is_whole = isinstance(shape, Number) and shape.fraction_digits == 0
    return is_whole and max(edges(shape), default=0) >= FAR


def _is_quantity(leaf: Leaf) -> bool:
    if not (named := leaf.words):
        return False
    # One number with a plural name, such as `guests`, counts them.
    spelled = WORD.findall(leaf.path[-1]) if isinstance(leaf.path[-1], str) else []
    is_plural = bool(spelled) and spelled[-1].lower() != named[-1]
    is_measured = named[0] in MEASURING or named[:2] == ("number", "of")
    return is_plural or is_measured or named[-1] in QUANTITIES
