"""A conversation that the protocols follow and judge, call by call."""

from dataclasses import replace
from math import inf
from time import monotonic

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversations.conversation import Conversation
from certification.engine.conversations.endings import Over, Purse
from certification.engine.conversations.tracker import (
    Call,
    Position,
    Ruling,
    Span,
    fault_fits,
    has_effect,
)
from certification.engine.conversations.turns import Flaw, Intent, Turn
from certification.engine.judging.charge import Charge, Demand, Needs
from certification.engine.judging.lateness import timing_charge
from certification.engine.judging.misfits import SLOW, protocol_charge
from certification.engine.running.profiles import has_left_profile, would_leave_profile
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import PAST, Pins, evaluated
from certification.engine.solving.planner import Planner
from portal.network.client import Line
from portal.network.messages import Request
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.expressions.operators import Undefined, equal
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Transition
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.values.paths import Path, value_at
from registry.descriptions.values.shapes import Fields

LATE_TIMER = 2.0  # how long a busy service may take to notice that a deadline has passed
MOST_DEADLINES_SAT_OUT = 3
NOT_AT_THE_START = (
    "The service seems not to be in the protocol's initial state, perhaps after a run that was "
    "cut off. Reset it, or add a 'setup' to the protocol."
)


class Dialogue(Conversation):
    def __init__(
        self, stage: Stage, line: Line, purse: Purse, standing: list[Position] | None = None
    ) -> None:
        super().__init__(stage, line, purse)
        now = monotonic()
        fresh = (each.tracker.start(Span(now, now)) for each in stage.planners)
        self.positions = dict(zip(stage.planners, standing or fresh, strict=True))
        self._begun = None if standing else now
        self._lapsed_at = -inf
        self._last_change: dict[Planner, Position] = {}
        # Protocols that a call left behind because it followed another. They no longer accuse.
        self._astray: set[Planner] = set()

    async def settle(self) -> None:
        """Sits out any deadline that the next call would run into, and notes those past."""
        for planner in self.positions:
            for _ in range(MOST_DEADLINES_SAT_OUT) if planner.tracker.is_timed else ():
                if (moment := self._deadline_in_the_way(planner)) is None:
                    break
                await self.wait_until(moment)

    def lent_pins(
        self,
        operation: Operation,
        meant: Transition | None = None,
        inputs: Fields | None = None,
        apart_from: Planner | None = None,
    ) -> Pins:
        """What the provider and the protocols put into this operation's request."""
        own = self.stage.specification.inputs.get(operation.name, {})
        pins = evaluated(operation.request, own, Scope(params=self.stage.options.params))
        named = {p: p.protocol.operations.get(operation.name, []) for p in self.positions}
        for planner in sorted(named, key=lambda each: meant in named[each]):
            if planner is not apart_from:
                transition = meant if meant in named[planner] else next(iter(named[planner]), None)
                scope = planner.tracker.scope(self.positions[planner], monotonic(), inputs)
                pins |= planner.composer.pins(operation, transition, scope)
        return pins

    async def say(self, intent: Intent, request: Request | None = None) -> Answer:
        stage = self.stage
        if not intent.flaw and self._is_beyond_profile(intent):
            raise Over  # nothing was sent, so the conversation still knows its place
        intent = replace(intent, unsaid=self._unsaid(intent), amid=tuple(self.positions.values()))
        request = request or stage.binding.encode(intent.operation, intent.inputs)
        answer = await self.exchange(intent, request, stage.mentions.faults(intent.operation))
        if intent.flaw:
            self._judge_flawed(intent.operation, intent.flaw, answer)
        else:
            self.follow(self.turns[-1], answer)
        return answer

    def follow(self, turn: Turn, answer: Answer, judging: bool = True) -> None:
        """Moves each protocol on. Without `judging`, a misfit only ends the conversation."""
        operation, when = turn.intent.operation, Span(turn.response.sent, turn.response.received)
        self._start_clocks(when)
        call = Call(
            operation.name, turn.intent.inputs, when, self.stage.mentions.is_rounded(operation)
        )
        try:
            rulings = {
                planner: planner.tracker.rulings(position, call, answer)
                for planner, position in self.positions.items()
                if operation.name in planner.protocol.operations
            }
            fitting = {
                p: fit for p, each in rulings.items() if (fit := [r for r in each if r.after])
            }
            fitting = self._within_profile(fitting, call, answer)
            if rulings and not fitting:
                fitting = self._misfit(turn, answer, call, rulings) if judging else self.end()
        except Undefined as error:
            if not judging:
                self.end()
            self.doubt(f"The protocol's conditions on {operation.name} cannot be decided: {error}.")
        if not rulings and answer.outcome is Outcome.REFUSAL and judging:
            self.note_setback()
        for each in rulings.values():
            self.was_unsure |= len({(r.before.lapsed, tuple(r.legal)) for r in each}) > 1
        self._astray |= rulings.keys() - fitting.keys()
        for planner, fits in fitting.items():
            if len({(each.before.lapsed, each.taken) for each in fits}) > 1:
                self.end()  # the call came too near a deadline to tell where the service is
            ruling = fits[0]
            self.positions[planner] = ruling.after or ruling.before
            if ruling.taken and has_effect(ruling.taken.transition):
                self._last_change[planner] = self.positions[planner]
            if ruling.taken and ruling.taken.target != ruling.taken.source:
                self.stage.shared.is_anchored, self.stage.shared.may_be_elsewhere = True, False
            self._lapsed_at = when.earliest if ruling.before.lapsed else self._lapsed_at
            if judging and planner not in self._astray:
                self._credit(planner, ruling, turn)
        if rulings and answer.outcome is Outcome.SUCCESS and self._is_unowned(turn.intent):
            self.end()

    def _is_beyond_profile(self, intent: Intent) -> bool:
        name, now = intent.operation.name, monotonic()
        call = Call(name, intent.inputs, Span(now, now))
        naming = [(p, at) for p, at in self.positions.items() if name in p.protocol.operations]
        return bool(naming) and all(would_leave_profile(p.tracker, at, call) for p, at in naming)

    def _within_profile(
        self, fitting: dict[Planner, list[Ruling]], call: Call, answer: Answer
    ) -> dict[Planner, list[Ruling]]:
        """A protocol that may have gone where the profile does not follow has no more to say."""
        gone = {
            p for p, at in self.positions.items() if has_left_profile(p.tracker, at, call, answer)
        }
        if gone and fitting.keys() <= gone:
            self.end()
        self._astray |= gone
        return {planner: fits for planner, fits in fitting.items() if planner not in gone}

    def _is_unowned(self, intent: Intent) -> bool:
        """A call with a made-up token belongs to no conversation that the next could continue."""
        tokens = {path for each in self.positions for path in each.protocol.tokens}
        made_up = {
            p for p in tokens.difference(intent.unsaid) if value_at(intent.inputs, p) is not None
        }
        return bool(made_up and made_up - self.lent_pins(intent.operation).keys())

    def _deadline_in_the_way(self, planner: Planner) -> float | None:
        tracker, now, slack = planner.tracker, monotonic(), self.stage.slack
        position, *others = tracker.possible(self.positions[planner], Span(now, now + slack))
        self.positions[planner] = position
        upcoming = tracker.next_lapse(position) if others else None
        # A state too brief for a sure call gets an unsure one rather than none.
        if upcoming is None or (upcoming[0].transition.after or 0) < PAST + slack:
            return None
        return upcoming[1].latest + PAST

    def _start_clocks(self, first_call: Span) -> None:
        """The service may count a conversation's time only from its first call."""
        if self._begun is not None:
            start, self._begun = Span(self._begun, first_call.latest), None
            for planner, position in self.positions.items():
                if not position.lapsed:
                    self.positions[planner] = planner.tracker.start(start, position.variables)

    def _unsaid(self, intent: Intent) -> tuple[Path, ...]:
        """Tokens that the conversation was issued, unless the flaw lies in one."""
        issued = self.lent_pins(intent.operation) if self.turns else {}
        tokens = [p for each in self.positions for p in each.protocol.tokens if p in issued]
        return tuple(path for path in tokens if not (intent.flaw and intent.flaw.path == path))

    def _credit(self, planner: Planner, ruling: Ruling, turn: Turn) -> None:
        cover, protocol, state = self.stage.coverage.cover, planner.protocol, ruling.before.state
        cover(("state", protocol, state), turn)
        for edge in (*ruling.before.lapsed, *filter(None, [ruling.taken])):
            cover(edge, turn)
            cover(("state", protocol, edge.target), turn)
        if ruling.taken is None:
            cover(("illegal call", protocol, state, turn.intent.operation.name), turn)
        elif (taken := ruling.taken.transition).within:
            slow = replace(SLOW, level=taken.level, requirement=taken.requirement)
            self.check_time(taken.within, slow)

    def _misfit(
        self, turn: Turn, answer: Answer, call: Call, rulings: dict[Planner, list[Ruling]]
    ) -> dict[Planner, list[Ruling]]:
        """Ends the conversation, unless only a `post` was broken that is advice, or excused."""
        planner = next((each for each in rulings if each not in self._astray), None) or self.end()
        operation, ruling = turn.intent.operation, rulings[planner][0]
        if answer.outcome is Outcome.REFUSAL:
            self.note_setback()
            if not any(_carries(edge.transition, ruling, turn) for edge in ruling.legal):
                self.end()
        if self.stage.shared.may_be_elsewhere and answer.outcome is Outcome.SUCCESS:
            self.stage.halt(NOT_AT_THE_START, self.turns)
            self.end()
        if breach := self.stage.binding.breach(operation, turn.intent.inputs):
            self.doubt(f"The inputs given for {operation.name} break its schema: {breach}.")
        charge = protocol_charge(planner.protocol, operation.name, ruling, answer)
        is_excused = self.is_excused(charge.check)
        if is_excused and answer.outcome is Outcome.REFUSAL:
            self.excuse()
            self.stumble()
        if not is_excused:
            self._check_timing(planner, charge, call, answer)
        self.file(charge)
        if charge.needs is Needs.A_SUCCESS and not self.stage.tallies[operation.name].successes:
            self.stage.shared.may_be_elsewhere = not (
                self.stage.shared.is_anchored or self.stage.side_by_side
            )
            self.stumble()
        is_forgiven = charge.check == "post" and (is_excused or charge.level == "should")
        if not is_forgiven or len(rulings[planner]) > 1:
            self.end()
        edge = next(each for each in ruling.legal if fault_fits(each.transition.fault, answer))
        after = planner.tracker.take(ruling.before, edge.transition, ruling.scope, call.when)
        return {planner: [replace(ruling, taken=edge, after=after)]}

    def _check_timing(self, planner: Planner, charge: Charge, call: Call, answer: Answer) -> None:
        """Returns only if time cannot explain the answer."""
        since = self._last_change.get(planner, self.positions[planner])
        timed = timing_charge(planner.tracker, since, call, answer, charge)
        if timed is None and call.when.earliest - self._lapsed_at >= LATE_TIMER:
            return
        if charge.needs is Needs.A_SUCCESS and not self.stage.tallies[call.operation].successes:
            self.end()
        if timed is None:
            self.accuse(replace(charge, needs=Needs.RECURRENCE))
        self.file(timed[0])
        self.positions[planner] = self._last_change[planner] = timed[1]
        self.stumble()

    def _judge_flawed(self, operation: Operation, flaw: Flaw, answer: Answer) -> None:
        self.stage.coverage.cover(("invalid message", operation), self.turns[-1])
        if answer.outcome is Outcome.SUCCESS:
            message = f"{operation.name} accepted a message that breaks the schema: {flaw.phrase}."
            self.accuse(
                Charge(
                    "invalid",
                    message,
                    flaw.rule,
                    "expected a fault",
                    "should",
                    demand=Demand(ANY_FAULT),
                )
            )


def _carries(transition: Transition, ruling: Ruling, turn: Turn) -> bool:
    """A call made for one transition may land on another, whose own inputs it then lacks."""
    pins = evaluated(turn.intent.operation.request, transition.inputs, ruling.scope)
    return all(equal(value_at(turn.intent.inputs, path), v) for path, v in pins.items())
