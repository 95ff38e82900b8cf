"""Chooses the values of one call, and its moment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from random import Random

from certification.engine.conversations.tracker import MARGIN, Position, Span, Tracker, clock_marks
from certification.engine.solving.goals import Goal
from certification.engine.solving.placing import completed, placed
from certification.engine.solving.repair import Repair
from certification.engine.solving.strangers import stranger
from certification.engine.values.valid import draw, shared_simplest
from registry.descriptions.expressions.nodes import Constant, Node, Scope, all_of, value_or_null
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.model.suite import Inputs
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import Path, field_at, map_entry_at
from registry.descriptions.values.shapes import Fields, Record, Value

PAST = MARGIN + 0.02  # how long after a deadline it has surely passed

Pins = dict[Path, Value]


@dataclass(frozen=True, slots=True)
class Manner:
    """`patience` is the longest wait, and `slack` the longest that a call is expected to take."""

    random: Random
    plain: bool = False
    patience: float = 0
    slack: float = 0


def evaluated(record: Record, inputs: Inputs, scope: Scope) -> Pins:
    """The values of those inputs that the request has. Null means "leave this field out"."""
    pins: Pins = {}
    for path, node in inputs.items():
        if field := field_at(record, path) or map_entry_at(record, path):
            value = value_or_null(node, scope)
            if value is not None or isinstance(node, Constant):
                pins[path] = completed(field.shape, typed(field.shape, value))
    return pins


def pins_of(
    protocol: Protocol, transition: Transition | None, record: Record, scope: Scope
) -> Pins:
    """The inputs of a whole protocol go only into declared fields, and never into a map."""
    common = {path: node for path, node in protocol.inputs.items() if field_at(record, path)}
    return evaluated(record, common | transition.inputs if transition else common, scope)


def pinned(record: Record, message: Fields, pins: Mapping[Path, Value]) -> Fields:
    for path, value in pins.items():
        message = placed(record, message, path, value)
    return message


def first_values(operation: Operation, base: Fields | None, manner: Manner) -> Fields:
    if base is not None:
        return base
    request = operation.request
    return dict(shared_simplest(request) if manner.plain else draw(request, manner.random))


class Composer:
    def __init__(self, tracker: Tracker, operations: Mapping[str, Operation]) -> None:
        self.tracker, self.protocol, self.operations = tracker, tracker.protocol, operations

    def pins(self, operation: Operation, transition: Transition | None, scope: Scope) -> Pins:
        return pins_of(self.protocol, transition, operation.request, scope)

    def compose(
        self, position: Position, now: float, goal: Goal, manner: Manner, lent: Pins
    ) -> tuple[float, Fields] | None:
        """When to call, and with what. `lent` are values from outside this protocol."""
        operation = self.operations[goal.operation or ""]
        base = first_values(operation, goal.base, manner)
        conditions = [*(all_of(goal.condition, wish) for wish in goal.wishes), goal.condition]
        for condition in conditions:
            for when in self._moments(position, now, condition, manner):
                scope = self.tracker.scope(position, when, base)
                pins = lent | self.pins(operation, goal.transition, scope)
                message = pinned(operation.request, base, pins)
                message = self.with_strange_tokens(operation, message, pins, manner.random)
                fixed = [*pins, *self.protocol.tokens]
                repair = Repair(scope, "input", operation.request, manner.random, fixed)
                if goal.near:
                    message = repair.until(goal.near, message)[1]
                met, message = repair.until(condition, message)
                if met and self._is_timely(position, when, manner, condition, message):
                    return when, message
        return None

    def with_strange_tokens(
        self, operation: Operation, message: Fields, pins: Pins, random: Random
    ) -> Fields:
        """Before a token is issued, none may be sent that could be another conversation's."""
        for path in self.protocol.tokens:
            if path not in pins and (field := field_at(operation.request, path)):
                value = stranger(field.shape, random) if field.required else None
                message = placed(operation.request, message, path, value)
        return message

    def _moments(
        self, position: Position, now: float, condition: Node, manner: Manner
    ) -> Iterator[float]:
        yield now
        marks = clock_marks(condition, self.tracker.scope(position, now))
        moments = {r.latest + mark + PAST for r in position.resets.values() for mark in marks}
        for when in sorted(each for each in moments if now < each <= now + manner.patience):
            if self.tracker.possible(position, Span(when, when + manner.slack)) == [position]:
                yield when

    def _is_timely(
        self, position: Position, when: float, manner: Manner, condition: Node, message: Fields
    ) -> bool:
        """Whether the condition holds however the service reads its clocks."""
        if "clocks" not in condition.roots:
            return True
        scopes = self.tracker.scopes(position, Span(when, when + manner.slack))
        return all(value_or_null(condition, replace(each, input=message)) for each in scopes)
