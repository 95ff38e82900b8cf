"""A conversation that the protocols follow and judge, call by call."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from math import inf
from time import monotonic

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.charges import SLOW, protocol_charge
from certification.engine.conversation import Conversation, Purse
from certification.engine.findings import Charge, Needs
from certification.engine.solving.composer import PAST, Pins, evaluated
from certification.engine.solving.planner import Planner
from certification.engine.stage import Stage
from certification.engine.tracker import Call, Position, Ruling, Span
from certification.engine.turns import Flaw, Intent, Turn
from portal.network.client import Line
from portal.network.messages import Request
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.expressions.operators import Undefined, equal
from registry.descriptions.interface import Operation
from registry.descriptions.paths import Path, value_at
from registry.descriptions.protocol import Transition
from registry.descriptions.shapes import Fields

# An answer that would have been right this much earlier or later is a matter of timing.
TIMING_DOUBT = 30.0
# So is any answer this soon after a deadline, which a busy service may not have noticed yet.
LATE_TIMER = 2.0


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
        self._after_last_call: dict[Planner, Position] = {}
        # Protocols that a call left behind because it followed another. They no longer accuse.
        self._astray: set[Planner] = set()

    async def settle(self) -> None:
        """Sits out any deadline that the next call would run into, and notes those past."""
        for planner in self.positions:
            tracker = planner.tracker
            for _ in range(3) if tracker.is_timed else ():
                now = monotonic()
                position = tracker.possible(self.positions[planner], Span(now, now))[0]
                self.positions[planner] = position
                upcoming = tracker.next_lapse(position)
                is_near = len(tracker.possible(position, Span(now, now + self.stage.slack))) > 1
                # A state too brief for a sure call gets an unsure one rather than none.
                if (
                    not (upcoming and is_near)
                    or (upcoming[0].transition.after or 0) < PAST + self.stage.slack
                ):
                    break
                await self.wait_until(upcoming[1].latest + PAST)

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
        intent = replace(intent, unsaid=self._unsaid(intent))
        request = request or stage.binding.encode(intent.operation, intent.inputs)
        answer = await self.exchange(intent, request, stage.declared_faults(intent.operation))
        if intent.flaw:
            self._judge_flawed(intent.operation, intent.flaw, answer)
        else:
            self.follow(self.turns[-1], answer)
        return answer

    def follow(self, turn: Turn, answer: Answer, judging: bool = True) -> None:
        """Moves each protocol on. Without `judging`, a misfit only ends the conversation."""
        operation, when = turn.intent.operation, Span(turn.response.sent, turn.response.received)
        if self._begun is not None:
            # The service may count a conversation's time only from its first call.
            start, self._begun = Span(self._begun, when.latest), None
            for planner, position in self.positions.items():
                if not position.lapsed:
                    self.positions[planner] = planner.tracker.start(start, position.variables)
        call = Call(operation.name, turn.intent.inputs, when, self.stage.is_rounded(operation))
        try:
            rulings = {
                planner: planner.tracker.rulings(position, call, answer)
                for planner, position in self.positions.items()
                if operation.name in planner.protocol.operations
            }
        except Undefined as error:
            if not judging:
                self.end()
            self.doubt(f"The protocol's conditions on {operation.name} cannot be decided: {error}.")
        fitting = {p: fits for p, each in rulings.items() if (fits := [r for r in each if r.after])}
        if rulings and not fitting:
            if judging:
                self._accuse_of_misfit(turn, answer, call, rulings)
            self.end()
        if not rulings and answer.outcome is Outcome.REFUSAL and judging:
            self.note_setback()
        self._astray |= rulings.keys() - fitting.keys()
        for planner, fits in fitting.items():
            if len({(each.before.lapsed, each.taken) for each in fits}) > 1:
                self.end()  # the call came too near a deadline to tell where the service is
            if fits[0].before.lapsed:
                self._lapsed_at = when.earliest
            after = fits[0].after or fits[0].before
            self.positions[planner] = self._after_last_call[planner] = after
            if judging and planner not in self._astray:
                self._credit(planner, fits[0], turn)

    def _unsaid(self, intent: Intent) -> tuple[Path, ...]:
        """Tokens that the conversation was issued, unless the flaw lies in one."""
        issued = self.lent_pins(intent.operation) if self.turns else {}
        tokens = [
            path for each in self.positions for path in each.protocol.tokens if path in issued
        ]
        return tuple(path for path in tokens if not (intent.flaw and intent.flaw.path == path))

    def _credit(self, planner: Planner, ruling: Ruling, turn: Turn) -> None:
        cover, state = self.stage.coverage.cover, ruling.before.state
        for edge in ruling.before.lapsed:
            cover(edge, turn)
        if ruling.taken is None:
            cover(("illegal call", planner.protocol, state, turn.intent.operation.name), turn)
            return
        cover(ruling.taken, turn)
        if (taken := ruling.taken.transition).within:
            self.check_time(
                taken.within, replace(SLOW, level=taken.level, requirement=taken.requirement)
            )

    def _accuse_of_misfit(
        self, turn: Turn, answer: Answer, call: Call, rulings: dict[Planner, list[Ruling]]
    ) -> None:
        planner = next((each for each in rulings if each not in self._astray), None)
        if planner is None:
            return
        operation, ruling = turn.intent.operation, rulings[planner][0]
        if answer.outcome is Outcome.REFUSAL:
            self.note_setback()
            if not any(_carries(edge.transition, ruling, turn) for edge in ruling.legal):
                return
        if breach := self.stage.binding.breach(operation, turn.intent.inputs):
            self.doubt(f"The inputs given for {operation.name} break its schema: {breach}.")
        charge = protocol_charge(planner.protocol, operation.name, ruling, answer)
        if self._fits_at_another_time(call, answer, rulings):
            if charge.needs is Needs.A_SUCCESS and not self.stage.tallies[operation.name].successes:
                return
            charge = _as_timing(charge, ruling)
        self.file(charge)

    def _fits_at_another_time(
        self, call: Call, answer: Answer, planners: Iterable[Planner]
    ) -> bool:
        if call.when.earliest - self._lapsed_at < LATE_TIMER:
            return True
        for planner in planners:
            if planner.tracker.is_timed:
                last_call = self._after_last_call.get(planner, self.positions[planner])
                with suppress(Undefined):
                    if any(
                        r.after
                        for r in planner.tracker.rulings(last_call, call, answer, TIMING_DOUBT)
                    ):
                        return True
        return False

    def _judge_flawed(self, operation: Operation, flaw: Flaw, answer: Answer) -> None:
        self.stage.coverage.cover(("invalid message", operation), self.turns[-1])
        if answer.outcome is Outcome.SUCCESS:
            message = f"{operation.name} accepted a message that breaks the schema: {flaw.phrase}."
            self.accuse(Charge("invalid", message, flaw.rule, "expected a fault", "should"))


def _as_timing(charge: Charge, ruling: Ruling) -> Charge:
    lapsed = [edge for edge in ruling.before.lapsed if edge.transition.to]
    if not lapsed:
        return replace(charge, needs=Needs.RECURRENCE)
    edge = lapsed[-1]
    why = (
        f" After {edge.transition.after:g} s in '{edge.source}' the state must be '{edge.target}'."
    )
    requirement = edge.transition.requirement or charge.requirement
    level = "should" if edge.transition.level == "should" else charge.level
    return replace(
        charge,
        message=charge.message + why,
        requirement=requirement,
        level=level,
        needs=Needs.RECURRENCE,
    )


def _carries(transition: Transition, ruling: Ruling, turn: Turn) -> bool:
    """A call made for one transition may land on another, whose own inputs it then lacks."""
    pins = evaluated(turn.intent.operation.request, transition.inputs, ruling.scope)
    return all(equal(value_at(turn.intent.inputs, path), v) for path, v in pins.items())
