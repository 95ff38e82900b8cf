"""Plays moves against the protocol alone, to see where a correct service would end up."""

from contextlib import suppress
from dataclasses import replace

from certification.engine.conversations.tracker import Position, Span
from certification.engine.solving.composer import PAST, Composer, Manner
from certification.engine.solving.goals import Goal, Move, goal_of
from certification.engine.solving.repair import Repair
from certification.engine.values.valid import NoValue, simplest
from registry.descriptions.expressions.nodes import Scope, value_or_null
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.model.protocol import Transition
from registry.descriptions.values.shapes import Fields, Value


def goal_of_move(composer: Composer, move: Move) -> Goal:
    goal = goal_of(composer.protocol, move.edge)
    return replace(
        goal, base=move.base, wishes=(*filter(None, [move.wish, move.outcome]), *goal.wishes)
    )


class Rehearsal:
    def __init__(self, composer: Composer, position: Position, now: float, manner: Manner) -> None:
        self.composer, self.tracker, self.manner = composer, composer.tracker, manner
        self.position, self.now = position, now
        self.moves: list[Move] = []

    def inputs_for(self, goal: Goal) -> Fields | None:
        """Values that meet the goal from here, or None."""
        if self.position.state != goal.state:
            return None
        if goal.operation is None:
            holds = value_or_null(goal.condition, self.tracker.scope(self.position, self.now))
            return {} if holds else None
        with suppress(NoValue, Undefined):
            if found := self.composer.compose(self.position, self.now, goal, self.manner, {}):
                self.now, inputs = found
                return inputs
        return None

    def make(self, move: Move) -> bool:
        with suppress(NoValue, Undefined):
            if move.edge.transition.after:
                return self._wait_for(move)
            if (inputs := self.inputs_for(goal_of_move(self.composer, move))) is not None:
                self._answer(move.edge.transition, inputs)
                self.moves.append(replace(move, base=inputs))
                return True
        return False

    def call(self, operation: str, inputs: Fields) -> tuple[Transition, ...]:
        """Takes the first legal transition, and gives all that were legal."""
        scope = self.tracker.scope(self.position, self.now, inputs)
        legal = tuple(
            e.transition for e in self.tracker.legal(self.position.state, operation, scope)
        )
        if legal:
            self._answer(legal[0], inputs)
        return legal

    def _answer(self, transition: Transition, inputs: Fields) -> None:
        scope = self.tracker.scope(self.position, self.now, inputs)
        scope.result = self._likely_result(transition, scope)
        self.position = self.tracker.take(
            self.position, transition, scope, Span(self.now, self.now)
        )

    def pass_time(self, seconds: float) -> None:
        self.now += seconds
        self.position = self.tracker.possible(self.position, Span(self.now, self.now))[0]

    def _wait_for(self, move: Move) -> bool:
        upcoming = self.tracker.next_lapse(self.position)
        while upcoming and upcoming[0] is not move.edge and not upcoming[0].transition.to:
            self.position = self.tracker.lapse(self.position, *upcoming)
            upcoming = self.tracker.next_lapse(self.position)
        if upcoming is None or upcoming[0] is not move.edge:
            return False
        self.position = self.tracker.lapse(self.position, *upcoming)
        self.now = max(self.now, upcoming[1].latest + PAST)
        self.moves.append(move)
        return True

    def _likely_result(self, transition: Transition, scope: Scope) -> Value:
        response = self.composer.operations[transition.call or ""].response
        needed = any("result" in value.roots for value in transition.set.values())
        if transition.fault or response is None or not needed:
            return None
        repair = Repair(scope, "result", response, self.manner.random)
        return repair.until(transition.post, simplest(response))[1]
