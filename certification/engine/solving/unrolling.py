"""Asks z3 for a chain of calls that reaches a goal, or for proof that none does."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import z3

from certification.engine.conversations.tracker import Position
from certification.engine.solving.goals import Goal, Move, foreseen
from registry.descriptions.expressions.inference import Inference
from registry.descriptions.expressions.nodes import TRUE, Constant, Node, Reference, all_of, apply
from registry.descriptions.expressions.terms import Formula, Term, Terms, named_term
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Edge, Protocol, Transition
from registry.descriptions.model.suite import Step
from registry.descriptions.values.moments import moment_at
from registry.descriptions.values.shapes import Flag, Many, Number, Temporal, Text

# z3 counts its own steps, which keeps a run repeatable where a time limit would not.
EFFORT = 3_000_000
SMALL_EFFORT = 300_000
MOST_MILLISECONDS = 30_000
PLAUSIBLE_DAYS = (730_120, 766_644)  # the years 2000 to 2099


@dataclass
class Rule:
    """One call as a formula over the variables before it, and their values after it."""

    terms: Terms
    formula: Formula
    following: list[Formula]


class Unrolling:
    def __init__(
        self, protocol: Protocol, inference: Inference, operations: dict[str, Operation]
    ) -> None:
        self.protocol, self.inference, self.operations = protocol, inference, operations
        self.codes: dict[int, str] = {}
        self.variables = {name: named_term(f"${name}") for name in protocol.variables}
        self.present = [z3.Real("state"), *(p for each in self.variables.values() for p in each)]
        setters: list[Transition | Step] = [*protocol.transitions, *protocol.setup]
        self._assigned = {name for each in setters for name in each.set}
        self.rules = {
            edge: self._rule(index, edge)
            for index, edge in enumerate(protocol.edges)
            if edge.transition.to or edge.transition.set
        }
        self._steps: dict[tuple[int, Edge], Formula] = {}
        self._rests: dict[int, Formula] = {}
        self._frames: dict[int, list[Formula]] = {}

    def route(
        self, start: Position, goal: Goal, edges: list[Edge], depths: Iterable[int], hard: bool
    ) -> tuple[list[Move], Node] | None:
        """The moves, and what the goal's own call should be like."""
        final = self._final(goal)
        edges = [edge for edge in edges if edge in self.rules]
        facts = [a == b for a, b in zip(self._frame(0), self._values(start), strict=True)]
        # In a context of its own, what z3 finds does not depend on what it was asked before.
        context, unrolled = z3.Context(), 0
        for depth in depths:
            facts += [self._any_step(step, edges) for step in range(unrolled, depth)]
            unrolled = depth
            arrival = self._at(depth, final, z3.And(final.formula, *_plausible(final.terms)))
            solver = _limited(z3.SimpleSolver(context), hard)
            solver.add(z3.And(*facts, arrival).translate(context))
            if (outcome := solver.check()) == z3.unknown and not hard:
                break
            if outcome == z3.sat:
                model = _shortest(solver, depth).translate(z3.main_ctx())
                return list(self._moves(model, edges, depth)), self._wish(model, depth, final)
        return None

    def is_absurd(self, goal: Goal) -> bool:
        """Whether the goal's condition cannot hold, whatever came before."""
        solver = _limited(z3.SimpleSolver(), hard=False)
        solver.add(self._final(goal).formula)
        return bool(solver.check() == z3.unsat)

    def is_unreachable(self, start: Position, goal: Goal, hard: bool) -> bool:
        """Whether z3 finds an invariant of the protocol that rules the goal out."""
        if any(step.set for step in self.protocol.setup):
            return False  # the variables do not start as the protocol lists them
        reached = z3.Function("reached", *(each.sort() for each in self.present), z3.BoolSort())
        final = self._final(goal)
        context = z3.Context()
        solver = _limited(z3.SolverFor("HORN", context), hard)
        solver.add(reached(*self._values(start)).translate(context))
        effects = [(rule, reached(*rule.following)) for rule in self.rules.values()]
        for rule, effect in (*effects, (final, z3.BoolVal(False))):
            clause = z3.Implies(z3.And(reached(*self.present), rule.formula), effect)
            solver.add(z3.ForAll(self.present + rule.terms.unknowns, clause).translate(context))
        try:
            return bool(solver.check() == z3.sat)
        except z3.Z3Exception:  # arithmetic that this engine does not take
            return False

    def _final(self, goal: Goal) -> Rule:
        return self._call("goal", goal.state, goal.operation, goal.transition, goal.condition)

    def _rule(self, index: int, edge: Edge) -> Rule:
        transition = edge.transition
        told = any("result" in value.roots for value in transition.set.values())
        condition = all_of(transition.pre, transition.post if told else TRUE)
        return self._call(
            f"edge {index}", edge.source, transition.call, transition, condition, edge.target
        )

    def _call(
        self,
        name: str,
        state: str,
        operation: str | None,
        transition: Transition | None,
        condition: Node,
        target: str | None = None,
    ) -> Rule:
        terms = Terms(
            name, self.inference, self.operations.get(operation or ""), self.variables, self.codes
        )
        parts = [self.present[0] == self.protocol.states.index(state), terms.condition(condition)]
        following = []
        if target is not None and transition:
            changed = {each: terms.term(value) for each, value in transition.set.items()}
            following = self._flat(target, self.variables | changed)
        pins = self.protocol.inputs | (transition.inputs if transition else {})
        for path, value in pins.items():
            if ("input", path) in terms.fields:
                same = apply("=", Reference("input", path), value)
                parts.append(z3.Or(terms.term(value).null, terms.condition(same)))
        # A variable that nothing sets needs no invariant to be found for it.
        for each in sorted(condition.variables - self._assigned):
            first = terms.constant(self.protocol.variables[each])
            parts += [a == b for a, b in zip(self.variables[each], first, strict=True)]
        return Rule(terms, z3.And(*parts, *terms.limits), following)

    def _flat(self, state: str, variables: dict[str, Term]) -> list[Formula]:
        index = z3.RealVal(self.protocol.states.index(state))
        return [index, *(part for term in variables.values() for part in term)]

    def _values(self, position: Position) -> list[Formula]:
        terms = Terms("start", self.inference, None, self.variables, self.codes)
        values = {name: terms.constant(position.variables[name]) for name in self.variables}
        return self._flat(position.state, values)

    def _frame(self, step: int) -> list[Formula]:
        if step not in self._frames:
            self._frames[step] = [_copy(each, step) for each in self.present]
        return self._frames[step]

    def _at(self, step: int, rule: Rule, formula: Formula) -> Formula:
        own = [(each, _copy(each, step)) for each in rule.terms.unknowns]
        return z3.substitute(formula, *zip(self.present, self._frame(step), strict=True), *own)

    def _any_step(self, step: int, edges: list[Edge]) -> Formula:
        """One of the edges is taken, or the route is over and nothing happens any more."""
        if step not in self._rests:
            frames = zip(self._frame(step), self._frame(step + 1), strict=True)
            self._rests[step] = z3.And(_idle(step), _idle(step + 1), *(a == b for a, b in frames))
        return z3.Or(self._rests[step], *(self._step(step, edge) for edge in edges))

    def _step(self, step: int, edge: Edge) -> Formula:
        if (step, edge) not in self._steps:
            rule = self.rules[edge]
            effects = (a == b for a, b in zip(self._frame(step + 1), rule.following, strict=True))
            formula = z3.And(z3.Not(_idle(step)), rule.formula, *_plausible(rule.terms), *effects)
            self._steps[step, edge] = self._at(step, rule, formula)
        return self._steps[step, edge]

    def _moves(self, model: Any, edges: list[Edge], depth: int) -> Iterator[Move]:
        for step in range(depth):
            taken = (e for e in edges if z3.is_true(model.eval(self._step(step, e), True)))
            if edge := next(taken, None):
                yield Move(
                    edge,
                    wish=self._wish(model, step, self.rules[edge]),
                    outcome=self._outcome(model, step, edge),
                )

    def _outcome(self, model: Any, step: int, edge: Edge) -> Node:
        """That the call leaves the numbers as the solution has them."""
        wishes = []
        for name, value in foreseen(edge.transition).items():
            if isinstance(self.inference.variables[name], Number) and "result" not in value.roots:
                number = model.eval(_copy(self.variables[name].number, step + 1), True)
                wishes.append(apply("=", value, Constant(_number(number))))
        return all_of(*wishes)

    def _wish(self, model: Any, step: int, rule: Rule) -> Node:
        """The solution's inputs as a condition, which the repair of a real message can aim at."""
        wishes: list[Node] = []
        for (root, path), term in rule.terms.fields.items():
            if root == "input":
                null, number, size = (model.eval(self._at(step, rule, p), True) for p in term)
                field = Reference("input", path)
                if z3.is_true(null):
                    wishes.append(apply("=", field, Constant(None)))
                else:
                    wishes += self._likeness(rule.terms, field, _number(number), _number(size))
        return all_of(*wishes)

    def _likeness(self, terms: Terms, field: Node, number: Decimal, size: Decimal) -> list[Node]:
        shape = terms.shape(field)
        equal: list[tuple[Node, object]] = []
        if isinstance(shape, Many):
            equal = [(apply("size", field), int(size))]
            equal += [(apply("sum", field), number)] if isinstance(shape.item, Number) else []
        elif isinstance(shape, Text):
            known = [text for code, text in self.codes.items() if code == number]
            equal = [(field, known[0])] if known else [(apply("size", field), int(size))]
        elif isinstance(shape, Temporal):
            equal = [(field, moment_at(shape.kind, number))]
        elif isinstance(shape, Number | Flag):
            equal = [(field, number if isinstance(shape, Number) else number == 1)]
        return [apply("=", node, Constant(value)) for node, value in equal if value is not None]


def _limited(solver: Any, hard: bool) -> Any:
    solver.set("rlimit", EFFORT if hard else SMALL_EFFORT, "timeout", MOST_MILLISECONDS)
    solver.set(ctrl_c=False)  # or z3 would swallow the signal
    return solver


def _shortest(solver: Any, depth: int) -> Any:
    """z3 fills any room that it is given with calls that serve nothing."""
    model = solver.model()
    for step in reversed(range(depth)):
        is_over = _idle(step).translate(solver.ctx)
        if not z3.is_true(model.eval(is_over)):
            if solver.check(is_over) != z3.sat:
                break
            model = solver.model()
    return model


def _idle(step: int) -> Formula:
    return z3.Bool(f"idle {step}")


def _copy(constant: Formula, step: int) -> Formula:
    return z3.Const(f"{constant.decl().name()} {step}", constant.sort())


def _plausible(terms: Terms) -> Iterator[Formula]:
    """Narrows a search, never a proof, to values that real services take."""
    for (root, path), term in terms.fields.items():
        shape = terms.shape(Reference("input", path)) if root == "input" else None
        if isinstance(shape, Temporal) and shape.kind in ("date", "dateTime"):
            if not (shape.minimum or shape.maximum):
                low, high = (d * (1 if shape.kind == "date" else 86_400) for d in PLAUSIBLE_DAYS)
                yield z3.And(term.number >= low, term.number <= high)
        elif isinstance(shape, Many):
            yield term.size <= max(shape.min_items, 100)


def _number(value: Formula) -> Decimal:
    exact = value.approx(20) if z3.is_algebraic_value(value) else value
    return Decimal(exact.numerator_as_long()) / Decimal(exact.denominator_as_long())
