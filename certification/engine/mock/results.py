"""Makes up results that fit their shape and meet a condition."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random

from certification.engine.bindings.serving import tidy
from certification.engine.solving.placing import placed
from certification.engine.solving.repair import Repair
from certification.engine.values.valid import NoValue, shared_simplest
from registry.descriptions.expressions.nodes import (
    Apply,
    Constant,
    Node,
    Reference,
    Scope,
    conjuncts,
    replaced,
    value_or_null,
)
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import Path, field_at, fields_of
from registry.descriptions.values.shapes import Shape, Text, Value
from registry.descriptions.values.validity import violation

EXPLAINING = ("message", "reason", "detail", "description", "title", "error", "text")


class Unsatisfiable(Exception):
    pass


def satisfying(shape: Shape | None, start: Value, condition: Node, scope: Scope) -> Value:
    """Keeps as much of `start` as it can."""
    if shape is None:
        scope.result = None
        if value_or_null(condition, scope) is True:
            return None
        raise Unsatisfiable
    for path, node in stated(condition):
        with suppress(NoValue, Undefined):
            start = with_value(shape, start, path, node.evaluate(scope))
    met, result = Repair(scope, "result", shape, Random(0)).until(condition, start)
    if not met:
        raise Unsatisfiable
    return result


def stated(condition: Node) -> Iterator[tuple[Path, Node]]:
    """The fields of the result that the condition gives outright, which need no search."""
    for clause in conjuncts(condition):
        if isinstance(clause, Apply) and clause.name == "=":
            for one, other in (clause.operands, clause.operands[::-1]):
                if isinstance(one, Reference) and one.root == "result" not in other.roots:
                    yield one.path, other


def with_value(shape: Shape, message: Value, path: Path, value: Value) -> Value:
    """Unchanged where the value would make the message invalid."""
    if (field := field_at(shape, path)) is None:
        return message
    changed = placed(shape, message, path, typed(field.shape, value))
    return message if violation(shape, changed) else changed


def plainest(shape: Shape | None, reason: str = "") -> Value:
    """A refusal's reason goes into the field that seems meant for it."""
    if shape is None:
        return None
    value = shared_simplest(shape)
    if reason and (path := next(_explaining(shape), None)) is not None:
        return with_value(shape, value, path, tidy(reason))
    return value


def closed(condition: Node, scope: Scope) -> Node:
    """With its variables and clocks filled in, so that it means the same in any scope."""
    for each in condition.references:
        if each.root in ("variables", "clocks"):
            condition = replaced(condition, each, Constant(each.evaluate(scope)))
    return condition


def _explaining(shape: Shape, depth: int = 2) -> Iterator[Path]:
    if isinstance(shape, Text):
        yield ()
    fields = fields_of(shape) if depth else {}
    for word in EXPLAINING:
        for name, field in fields.items():
            if word in name.lower() and isinstance(field.shape, Text):
                yield (name,)
    for name, field in fields.items():
        yield from ((name, *rest) for rest in _explaining(field.shape, depth - 1) if rest)
