"""Follows a conversation through a protocol: what is legal now, and where an answer leads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from certification.engine.bindings.base import Answer, Outcome
from registry.descriptions.expressions.nodes import COMPARISONS, Apply, Node, Scope, value_or_null
from registry.descriptions.expressions.operators import is_number
from registry.descriptions.model.protocol import Edge, Protocol, Transition
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.values.shapes import Fields

MARGIN = 0.1  # this close to a deadline, either behaviour is right
MOST_LAPSES = 1_000
MOST_READINGS = 64


class Span(NamedTuple):
    """Something happened between these two moments, and we cannot know when."""

    earliest: float
    latest: float

    def later(self, seconds: float) -> "Span":
        return Span(self.earliest + seconds, self.latest + seconds)


@dataclass(frozen=True, slots=True)
class Position:
    state: str
    variables: Fields
    entered: Span
    resets: dict[str, Span]
    lapsed: tuple[Edge, ...] = ()  # what time has taken since the last call
    spent: frozenset[Edge] = frozenset()  # time transitions without `to` happen once per stay


class Call(NamedTuple):
    operation: str
    inputs: Fields
    when: Span
    rounded: bool = False


@dataclass(frozen=True, slots=True)
class Ruling:
    """One account of a call: from `before`, these transitions were `legal` and one was `taken`."""

    before: Position
    scope: Scope
    legal: list[Edge]
    taken: Edge | None
    after: Position | None  # None: the answer does not fit


def fault_fits(fault: str | None, answer: Answer) -> bool:
    if fault is None:
        return answer.outcome is Outcome.SUCCESS
    return answer.outcome is Outcome.REFUSAL and (fault == ANY_FAULT or fault in answer.faults)


def has_effect(transition: Transition) -> bool:
    return bool(transition.to or transition.set or transition.reset)


class Tracker:
    """Keeps no state of its own, so the tester and its planner can share it."""

    def __init__(self, protocol: Protocol, params: Mapping[str, str]) -> None:
        self.protocol, self.params = protocol, params
        self.is_timed = bool(protocol.clocks) or any(t.after for t in protocol.transitions)

    def start(self, when: Span, variables: Fields | None = None) -> Position:
        protocol = self.protocol
        values = protocol.variables if variables is None else variables
        return Position(protocol.initial, values, when, dict.fromkeys(protocol.clocks, when))

    def scope(self, position: Position, when: float, inputs: Fields | None = None) -> Scope:
        clocks = {name: when - reset.latest for name, reset in position.resets.items()}
        return Scope(position.variables, self.params, inputs, clocks=_as_numbers(clocks))

    def next_lapse(self, position: Position) -> tuple[Edge, Span] | None:
        """The transition that time will take from here, and when."""
        edges = self.protocol.edges_for(position.state, None)
        for edge in sorted(edges, key=lambda each: each.transition.after or 0):
            due = position.entered.later(edge.transition.after or 0)
            pre = edge.transition.pre
            if edge not in position.spent and pre.holds(self.scope(position, due.latest)):
                return edge, due
        return None

    def lapse(self, position: Position, edge: Edge, due: Span) -> Position:
        after = self.take(position, edge.transition, self.scope(position, due.latest), due)
        spent = after.spent if edge.transition.to else after.spent | {edge}
        return replace(after, lapsed=(*position.lapsed, edge), spent=spent)

    def possible(self, position: Position, when: Span, margin: float = MARGIN) -> list[Position]:
        """Where a correct service may be at some moment of `when`, the earliest first."""
        found = []
        for _ in range(MOST_LAPSES):
            if not self.is_timed or (upcoming := self.next_lapse(position)) is None:
                break
            edge, due = upcoming
            if when.latest < due.earliest - margin:
                break
            if when.earliest < due.latest + margin:
                found.append(position)
            position = self.lapse(position, edge, due)
        return [*found, position]

    def scopes(self, position: Position, when: Span, margin: float = MARGIN) -> Iterator[Scope]:
        """One for each way in which the service may read the clocks."""
        choices = []
        for reset in position.resets.values():
            low = max(when.earliest - reset.latest - margin, 0)
            high = when.latest - reset.earliest + margin
            inner = [each for each in self._clock_marks if low < each < high]
            choices.append([low, high, *inner])
        for readings in islice(product(*choices), MOST_READINGS):
            clocks = _as_numbers(dict(zip(position.resets, readings, strict=True)))
            yield Scope(position.variables, self.params, clocks=clocks)

    def legal(self, state: str, operation: str, scope: Scope) -> list[Edge]:
        edges = self.protocol.edges_for(state, operation)
        return [edge for edge in edges if edge.transition.pre.holds(scope)]

    def rulings(
        self, position: Position, call: Call, answer: Answer, margin: float = MARGIN
    ) -> list[Ruling]:
        """Every account of the call that the uncertainty of time leaves open."""
        return [
            self._rule(each, scope, call, answer)
            for each in self.possible(position, call.when, margin)
            for scope in self.scopes(each, call.when, margin)
        ]

    def _rule(self, position: Position, scope: Scope, call: Call, answer: Answer) -> Ruling:
        """Raises `Undefined` where a condition has no value."""
        scope.input, when = call.inputs, call.when
        legal = self.legal(position.state, call.operation, scope)
        scope.result, scope.status, scope.rounded = answer.content, answer.status, call.rounded
        for edge in legal:
            transition = edge.transition
            if fault_fits(transition.fault, answer) and transition.post.holds(scope):
                after = self.take(position, transition, scope, when)
                return Ruling(position, scope, legal, edge, after)
        refused = not legal and answer.outcome is Outcome.REFUSAL
        return Ruling(
            position, scope, legal, None, replace(position, lapsed=()) if refused else None
        )

    def take(
        self, position: Position, transition: Transition, scope: Scope, when: Span
    ) -> Position:
        changes = {name: value.evaluate(scope) for name, value in transition.set.items()}
        variables = position.variables | changes
        resets = position.resets | dict.fromkeys(transition.reset, when)
        if transition.to:
            return Position(transition.to, variables, when, resets)
        return Position(position.state, variables, position.entered, resets, (), position.spent)

    @cached_property
    def _clock_marks(self) -> list[float]:
        conditions = (c for each in self.protocol.transitions for c in (each.pre, each.post))
        return sorted({mark for each in conditions for mark in clock_marks(each, Scope())})


def clock_marks(condition: Node, scope: Scope) -> set[float]:
    """The readings at which the condition may change its mind."""
    marks = set()
    for node in condition.walk() if "clocks" in condition.roots else ():
        if isinstance(node, Apply) and node.name in COMPARISONS and "clocks" in node.roots:
            sides = (each for each in node.operands if "clocks" not in each.roots)
            marks |= {float(v) for v in (value_or_null(s, scope) for s in sides) if is_number(v)}
    return marks


def _as_numbers(readings: dict[str, float]) -> Fields:
    return {name: Decimal(f"{seconds:.4f}") for name, seconds in readings.items()}
