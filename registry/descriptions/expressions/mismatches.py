"""Finds the places where an expression's operands do not fit its operators."""

from collections.abc import Iterator
from typing import NamedTuple

from registry.descriptions.expressions.inference import Inference
from registry.descriptions.expressions.nodes import Apply, Constant, Node, Reference, clauses
from registry.descriptions.expressions.operators import ARITHMETIC, ORDERINGS, equal
from registry.descriptions.model.interface import Operation
from registry.descriptions.problems import did_you_mean
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import Flag, Many, Number, Record, Shape, Temporal, Text

SORTS = {
    Flag: "true or false",
    Number: "a number",
    Text: "text",
    Temporal: "a date or time",
    Many: "a list",
    Record: "a group of fields",
}


class Mismatch(NamedTuple):
    """One that `misleads` comes out false without a sign. The others have no value at all."""

    message: str
    misleads: bool = False


def mismatches(
    node: Node, inference: Inference, operation: Operation | None, is_condition: bool = True
) -> Iterator[Mismatch]:
    def sort(each: Node) -> type[Shape] | None:
        shape = inference.shape(each, operation)
        return next((kind for kind in SORTS if isinstance(shape, kind)), None)

    for clause in clauses(node) if is_condition else ():
        if (found := sort(clause)) not in (None, Flag):
            yield Mismatch(f"'{clause}' is {SORTS[found or Flag]}, not a condition.")
    for word in _bare_values(node) if is_condition else ():
        yield Mismatch(f"{word} is a value, not a condition. Compare it with something.", True)
    for each in node.walk():
        if not isinstance(each, Apply):
            continue
        if each.name in ("=", "<>"):
            for one, other in (each.operands, each.operands[::-1]):
                shape = inference.shape(one, operation)
                yield from _unequal(one, other, shape, sort(one), sort(other))
        elif each.name in ORDERINGS or each.name in ARITHMETIC:
            unfit = (Flag, Record) if each.name == "+" else (Flag, Record, Many)
            sorts = {operand: sort(operand) for operand in each.operands}
            for operand, kind in sorts.items():
                if kind and kind in unfit and (each.name != "+" or Many not in sorts.values()):
                    yield Mismatch(
                        f"'{operand}' is {SORTS[kind]}, which '{each.name}' cannot take."
                    )


def _bare_values(condition: Node) -> Iterator[Node]:
    """Such as the 2 in `n = 1 or 2`."""
    if isinstance(condition, Constant) and not isinstance(condition.value, bool):
        yield condition
    elif isinstance(condition, Apply) and condition.name in ("and", "or", "not", "implies"):
        for operand in condition.operands:
            yield from _bare_values(operand)


def _unequal(
    one: Node, other: Node, shape: Shape | None, sort: type[Shape] | None, rival: type[Shape] | None
) -> Iterator[Mismatch]:
    if not (shape and sort and rival):
        return
    word = other.value if isinstance(other, Constant) and rival is Text else None
    # Text is read as a number, a date or a flag when it meets one.
    converts = (sort is Text and rival not in (Many, Record)) or (
        rival is Text
        and sort not in (Many, Record)
        and (word is None or typed(shape, word) != word)
    )
    if sort is not rival and not converts:
        message = f"'{one}' is {SORTS[sort]} and {other} is {SORTS[rival]}, so they never match."
        yield Mismatch(message, misleads=True)
    is_field = isinstance(one, Reference) and one.root in ("input", "result")
    values = shape.enumeration if is_field and word is not None else None
    if values and not any(equal(word, each) for each in values):
        hint = did_you_mean(str(word), map(str, values))
        yield Mismatch(f"'{one}' is never {other}.{hint}", misleads=bool(hint))
