"""What a service's calls to its dependencies mean for the judging of the service."""

from collections import Counter
from dataclasses import dataclass, field, replace

from certification.engine.bindings.base import Outcome
from certification.engine.checks.catalogue import holds_in_any_state
from certification.engine.conversations.turns import Injected, Turn, steps_of
from certification.engine.judging.charge import Charge, Needs
from certification.engine.proxy.watch import Episode, Hop, Watch, Window
from certification.engine.results import Sketch
from portal.network.messages import Failure

CHECK = "dependency"
WHATEVER_THE_VALUES = ("illegal", "invalid")  # no value that a dependency gives excuses these
GATEWAY_STATUSES = (502, 503, 504)
SHOWN_STEPS = 6


@dataclass
class Dealings:
    """What a run has learnt of them. It outlasts a pause."""

    calls: Counter[str] = field(default_factory=Counter)  # those tied to a case, by dependency
    mocked: Counter[str] = field(default_factory=Counter)
    aliases: set[str] = field(default_factory=set)  # of those that were called
    # By dependency and operation: the shortest conversation that ends in a call to it.
    ways: dict[tuple[str, str], list[Turn]] = field(default_factory=dict)
    faults: dict[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)
    struck: dict[Injected, Turn | None] = field(default_factory=dict)
    unsure_operations: set[str] = field(default_factory=set)  # they may keep what they were told
    troubles: dict[str, list[Turn]] = field(default_factory=dict)
    excused: int = 0
    shown: list[Turn] = field(default_factory=list)
    _shown_rank: tuple[bool, int] = (False, 0)

    def note(self, watch: Watch, window: Window, turn: Turn) -> None:
        episode, name, hops = window.episode, turn.intent.operation.name, list(window.hops)
        turn.trail = [hop.told for hop in hops]
        if any(each.source == "mock" for each in turn.trail):
            self.unsure_operations.add(name)
        episode.is_unsure |= name in self.unsure_operations or any(h.is_unsure for h in hops)
        if turn.intent.injected and not window.injected:
            self.struck[turn.intent.injected] = turn
        for told in turn.trail:
            self.calls[told.dependency] += 1
            self.mocked[told.dependency] += told.source == "mock"
            self.aliases |= watch.aliases[told.dependency]
        if hops:
            self._note_ways(watch, episode.turns, hops)
            self._show(episode.turns)

    def scene(self) -> tuple[Sketch, ...]:
        """The most telling of the latest conversations."""
        return tuple(
            Sketch(step.call, step.outcome, [replace(each, exchange=None) for each in step.trail])
            for step in steps_of(self.shown)
        )

    def _note_ways(self, watch: Watch, turns: list[Turn], hops: list[Hop]) -> None:
        if any(each.intent.flaw or each.intent.injected for each in turns):
            return
        if not (turns[-1].answer and turns[-1].answer.outcome is Outcome.SUCCESS):
            return
        for told in (hop.told for hop in hops if not (hop.detail or hop.trouble)):
            key = told.dependency, told.operation
            if key in watch.faults and len(turns) < len(self.ways.get(key, [*turns, None])):
                self.ways[key], self.faults[key] = list(turns), watch.faults[key]

    def _show(self, turns: list[Turn]) -> None:
        latest = turns[-SHOWN_STEPS:]
        trail = [each for turn in latest for each in turn.trail]
        kinds = {(each.dependency, each.operation) for each in trail}
        rank = any(each.breach for each in trail), len(kinds)
        if rank >= self._shown_rank:
            self.shown, self._shown_rank = latest, rank


def trouble_of(window: Window, turn: Turn, timeout: float) -> str:
    """Why the service's answer cannot be judged, if a dependency is to blame for it."""
    for hop in window.hops:
        if hop.trouble:
            return hop.trouble
    if turn.answer and turn.answer.outcome is Outcome.SUCCESS:
        return ""
    if late := window.awaited[:1]:
        return f"{late[0]} did not answer in time"
    if (
        turn.response.failure is Failure.TIMED_OUT
        and turn.trail
        and own_seconds(turn) < timeout / 2
    ):
        return f"{turn.trail[0].dependency} answered too slowly"
    return ""


def own_seconds(turn: Turn) -> float:
    """Without the time that the dependencies, and their limits, took."""
    away = sum(each.exchange.seconds for each in turn.trail if each.exchange)
    return turn.response.seconds - away


def breach_of(watch: Watch, window: Window) -> Charge | None:
    """The first only, since the others may follow from its refusal."""
    for hop in window.hops if watch.accuses else ():
        if hop.trouble:
            return None
        if hop.detail and hop.detail not in watch.background:
            intent, told = window.intent, hop.told
            given = f", given {intent.flaw.phrase}," if intent.flaw else ""
            return Charge(
                CHECK,
                f"{intent.operation.name}{given} made a call that {told.dependency} does not "
                f"allow: {told.breach.rstrip('.')}.",
                hop.detail,
                # To accept an invalid message is only unwise, and so is what follows from that.
                level="should" if intent.flaw else "must",
                needs=Needs.RECURRENCE,
            )
    return None


def is_excused(watch: Watch, episode: Episode, check: str) -> bool:
    has_cause = watch.has_injected or (episode.is_unsure and check not in WHATEVER_THE_VALUES)
    return has_cause and not holds_in_any_state(check)


def in_context(charge: Charge, turns: list[Turn]) -> Charge:
    """Names the injected fault that brought it about."""
    for turn in turns:
        injected = turn.intent.injected
        if injected and any(each.source == "injected" for each in turn.trail):
            message = f"When {injected.phrase}, {charge.message}"
            return replace(charge, message=message)
    return charge


def unjudged(trouble: str) -> str:
    return f"{trouble}. What the service then did was not judged."
