"""The situations in which a transition's conditions are likeliest to be got wrong."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from certification.engine.solving.goals import Goal
from certification.engine.solving.planner import Planner
from registry.descriptions.expressions.inference import common_step, step_of
from registry.descriptions.expressions.nodes import (
    COMPARISONS,
    FALSE,
    TRUE,
    Apply,
    Constant,
    Node,
    Reference,
    all_of,
    apply,
    clauses,
    conjuncts,
    replaced,
)
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Transition
from registry.descriptions.values.paths import value_at
from registry.descriptions.values.shapes import Flag, Many, Number, Shape, Temporal, Text, Value

MOST_LISTED = 8
CLOCK_WINDOW = Decimal("0.5")  # wide enough for a call, and for the margin on both of its sides


class Situation(NamedTuple):
    """With `near`, a text is to differ as little as can be from one that meets that condition."""

    name: str
    condition: Node
    near: Node | None = None


def boundaries(planner: Planner, transition: Transition) -> Iterator[Situation]:
    """Each clause at, just under and just over its boundary, while it alone decides."""
    operation = planner.operations.get(transition.call or "")
    for context, guard in _guards(transition):
        for clause in clauses(guard):
            if "result" not in clause.roots and "status" not in clause.roots:
                decides = _decides(guard, clause)
                for name, side in _sides(planner, operation, clause):
                    yield Situation(name, all_of(context, decides, side))
                if hit := _text_hit(planner, operation, clause):
                    miss = all_of(context, decides, apply("not", hit))
                    yield Situation(f"a near miss of {hit}", miss, all_of(context, decides, hit))
    yield from _steps_of_division(transition)


def _steps_of_division(transition: Transition) -> Iterator[Situation]:
    """A quotient changes exactly at a multiple of its divisor."""
    expressions = (transition.pre, transition.post, *transition.set.values())
    for node in (each for expression in expressions for each in expression.walk()):
        if isinstance(node, Apply) and node.name in ("div", "mod") and "result" not in node.roots:
            number, divisor = node.operands
            rest, past = apply("mod", number, divisor), apply(">=", number, divisor)
            last = apply("=", rest, apply("-", divisor, Constant(1)))
            whole = all_of(transition.pre, apply("=", rest, Constant(0)), past)
            yield Situation(f"{number} at a multiple of {divisor}", whole)
            further = all_of(whole, apply(">", number, divisor))
            yield Situation(f"{number} at a further multiple of {divisor}", further)
            yield Situation(
                f"{number} just under a multiple of {divisor}", all_of(transition.pre, last)
            )


def pairs(planner: Planner, transition: Transition) -> Iterator[Node]:
    """Each listed value that an earlier call left in a variable, with each one of this call."""
    fields = planner.operations[transition.call or ""].request.fields
    own: list[Node] = [
        apply("=", Reference("input", (name,)), Constant(value))
        for name, field in fields.items()
        for value in _listed(field.shape)
    ]
    for name, shape in planner.inference.variables.items():
        for value in _listed(shape) if name not in transition.set else ():
            held = apply("=", Reference("variables", (name,)), Constant(value))
            for each in own or [TRUE]:
                yield all_of(transition.pre, held, each)


def richness(planner: Planner, goal: Goal) -> list[Node]:
    """That the lists in the goal's condition hold several items, and its variables have changed.

    Zeros and single items hide faults, such as a refused batch of which a part is carried out.
    """
    operation, first = planner.operations.get(goal.operation or ""), planner.protocol.variables
    wishes: dict[str, Node] = {}
    for name in goal.condition.references if "input" in goal.condition.roots else ():
        shape = planner.inference.shape(name, operation)
        if isinstance(shape, Many) and name.root in ("input", "variables"):
            several = 2 if name.root == "input" else 3
            wishes[str(name)] = apply(">=", apply("size", name), Constant(several))
        elif name.root == "variables" and value_at(first, name.path) == 0:
            wishes[str(name)] = apply("<>", name, Constant(0))
    return list(wishes.values())


def _guards(transition: Transition) -> Iterator[tuple[Node, Node]]:
    """The guard itself, and the tests within what the transition promises."""
    yield TRUE, transition.pre
    for expression in (transition.post, *transition.set.values()):
        for node in expression.walk():
            if not isinstance(node, Apply):
                continue
            if node.name in ("if", "implies"):
                yield transition.pre, node.operands[0]
            elif node.name in ("min", "max") and len(node.operands) == 2:
                yield transition.pre, apply("<", *node.operands)
            elif node.name == "=":
                for side in node.operands:
                    if isinstance(side, Apply) and side.name in (*COMPARISONS, "and", "or", "in"):
                        yield transition.pre, side


def _text_hit(planner: Planner, operation: Operation | None, clause: Node) -> Node | None:
    """The clause in the form "this free text is among those wanted", if that is what it tests."""
    if not (isinstance(clause, Apply) and clause.name in ("=", "<>", "in", "matches")):
        return None
    fields = (each for each in clause.operands if isinstance(each, Reference))
    shapes = [planner.inference.shape(each, operation) for each in fields if each.root == "input"]
    is_null = any(isinstance(each, Constant) and each.value is None for each in clause.operands)
    if is_null or not any(isinstance(each, Text) and not each.enumeration for each in shapes):
        return None
    return apply("=", *clause.operands) if clause.name == "<>" else clause


def _decides(guard: Node, clause: Node) -> Node:
    if guard is clause:
        return TRUE
    high, low = replaced(guard, clause, TRUE), replaced(guard, clause, FALSE)
    return apply("or", apply("and", high, apply("not", low)), apply("and", low, apply("not", high)))


def _sides(
    planner: Planner, operation: Operation | None, clause: Node
) -> Iterator[tuple[str, Node]]:
    if isinstance(clause, Apply) and clause.name in (*COMPARISONS, "in"):
        left, right = clause.operands
        shapes = [planner.inference.shape(side, operation) for side in clause.operands]
        if "clocks" in clause.roots:
            yield from _beside(left, right, CLOCK_WINDOW)
            return
        is_null = any(isinstance(side, Constant) and side.value is None for side in (left, right))
        if (
            clause.name != "in"
            and not is_null
            and any(isinstance(s, Number | Temporal) for s in shapes)
        ):
            yield f"{left} at {right}", apply("=", left, right)
            yield from _beside(left, right, _window(clause, shapes) * _spacing(planner, clause))
            return
        if clause.name == "in" and isinstance(right, Reference) and right.root == "variables":
            oldest = apply("=", left, Reference("variables", (*right.path, 0)))
            several = apply(">=", apply("size", right), Constant(2))
            yield f"{left} the first of several in {right}", all_of(several, oldest)
            yield from ((str(each), each) for each in (clause, apply("not", clause)))
            return
        for side, shape in zip(clause.operands, shapes, strict=True):
            if isinstance(side, Reference) and not is_null and (values := _listed(shape)):
                tests = [apply("=", side, Constant(value)) for value in values]
                yield from ((str(test), test) for test in tests)
                return
    yield str(clause), clause
    yield str(apply("not", clause)), apply("not", clause)


def _beside(left: Node, right: Node, window: Decimal) -> Iterator[tuple[str, Node]]:
    step = Constant(window)
    under = all_of(apply("<", left, right), apply(">=", left, apply("-", right, step)))
    over = all_of(apply(">", left, right), apply("<=", left, apply("+", right, step)))
    if isinstance(right, Constant) and isinstance(right.value, str):  # a date, written as text
        under = all_of(apply("<", left, right), apply(">=", apply("+", left, step), right))
        over = all_of(apply(">", left, right), apply("<=", apply("-", left, step), right))
    yield f"{left} just under {right}", under
    yield f"{left} just over {right}", over


def _window(clause: Apply, shapes: list[Shape | None]) -> Decimal:
    """One step of the side that this call controls, or else of the sides that can change."""
    sides = list(zip(clause.operands, shapes, strict=True))
    steps = [step_of(shape) for side, shape in sides if "input" in side.roots]
    steps = steps or [step_of(shape) for side, shape in sides if side.references]
    return common_step(steps) or Decimal(1)


def _spacing(planner: Planner, clause: Node) -> int:
    """A guard such as `input.cents mod 5 = 0` spreads the values that a variable can have."""
    for transition in planner.protocol.transitions:
        if not clause.variables.isdisjoint(transition.set):
            for part in conjuncts(transition.pre):
                match part:
                    case Apply("=", (Apply("mod", (_, Constant(int(step)))), Constant(0))):
                        return max(step, 1)
    return 1


def _listed(shape: Shape | None) -> tuple[Value, ...]:
    values = (True, False) if isinstance(shape, Flag) else shape.enumeration if shape else None
    return values[:MOST_LISTED] if values and len(values) > 1 else ()
