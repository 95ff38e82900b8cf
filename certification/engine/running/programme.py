"""The order of a run's work: first all that a verdict needs, then what the budget buys."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from certification.engine.credentials.signer import CredentialError
from certification.engine.pacing.scheduler import exchanged
from certification.engine.running.errand import Errand, Task
from certification.engine.running.resetting import set_up
from certification.engine.running.stage import Stage
from certification.engine.strategies import (
    boundaries,
    consequences,
    data,
    deadlines,
    extremes,
    illegal,
    invalid,
    operations,
    sequences,
    suite,
    transitions,
    walks,
)
from certification.engine.strategies.routes import required_manner
from certification.engine.verdicts.canned_answers import stray_request

Streams = dict[str, Iterator[Task]]


class Programme:
    """Making one lists all that is to be covered, before any call."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        strategies = stage.options.strategies
        self._has_suites = "suite" in strategies
        self._cases = stage.specification.cases
        called = dict.fromkeys(
            step.call for case in self._cases for step in case.steps if step.call
        )
        operations.expect(stage, list(stage.operations if stage.generates else called))
        if self._has_suites:
            suite.expect(stage)
        if stage.generates:
            transitions.expect(stage)
        self._boundaries = boundaries.expect(stage) if stage.generates else []
        if stage.malicious:
            illegal.expect(stage)
            invalid.expect(stage)
        self._begun: list[Streams] = []

    def expected_calls(self, budget: int) -> int:
        options = self.stage.options
        steps = sum(len(case.steps) for case in self._cases) * options.repeat
        expected = max(steps * self._has_suites, budget * self.stage.generates)
        return min(expected, options.max_calls or expected)

    def required(self, attempt: int) -> Iterator[Task]:
        """After the first attempt, only what is still missed."""
        stage = self.stage
        if stage.setup and stage.side_by_side and not attempt:
            # Cases that keep apart need no setup, but its operations are still to be tested.
            yield Task("Setting up", _set_up, required_manner(stage, attempt))
        if self._has_suites:
            yield from suite.required(stage, attempt)
        if stage.generates:
            yield from transitions.required(stage, attempt)
            yield from operations.required(stage, attempt)
        if stage.malicious:
            yield from illegal.required(stage, attempt)

    @property
    def can_lose_its_place(self) -> bool:
        """Whether an accepted invalid message would leave no way to start another case."""
        stage = self.stage
        return bool(stage.planners) and not (stage.side_by_side or stage.setup)

    def sameness_check(self) -> Iterator[Task]:
        """A small service may rightly always say "ok", but not to a call that it does not have."""
        stage = self.stage
        # The invalid messages of a SOAP run include an unknown operation.
        is_tried = stage.malicious and stage.specification.interface.kind == "wsdl"
        if stage.generates and stage.answers and not (stage.sameness.answers_vary or is_tried):
            yield Task("Checking the endpoint", _call_nowhere, required_manner(stage, 0))

    def first_invalid(self) -> Iterator[Task]:
        return invalid.first_batches(self.stage) if self.stage.malicious else iter(())

    def further_invalid(self) -> Iterator[Task]:
        return invalid.further_batches(self.stage) if self.stage.malicious else iter(())

    def timed(self) -> Iterator[Task]:
        """Planned before any starts, since planning would make the others miss their moments."""
        tasks = list(deadlines.timed(self.stage)) if self.stage.generates else []
        return self._in_turn({"deadlines": iter(tasks)})

    def targeted(self) -> Iterator[Task]:
        """The tests that are likeliest to find a fault."""
        stage = self.stage
        if not stage.generates:
            return iter(())
        streams = {
            "guard boundaries": boundaries.tasks(stage, self._boundaries, rich=True),
            "ways into each state": sequences.entries(stage),
        }
        if "disciplined" in stage.options.strategies:
            streams |= {
                "data values": data.partitioned(stage),
                "pairs of values": data.paired(stage),
                "overwritten values": consequences.overwrites(stage),
                "calls between a value and its guard": consequences.interruptions(stage),
                "round trips": consequences.round_trips(stage),
                "calls at a limit": extremes.at_limits(stage),
                "calls on well-used data": extremes.well_used(stage),
                "loops": sequences.loops(stage),
                "operations in each state": operations.in_every_state(stage),
                "second removals": operations.second_removals(stage),
                "values of operations": operations.partitioned(stage),
            }
        if not self.can_lose_its_place:
            streams["invalid messages"] = self.further_invalid()
        # A boundary's task is short and often finds something, so that stream has five turns.
        return self._in_turn(streams, *[streams["guard boundaries"]] * 4)

    def exploring(self) -> Iterator[Task]:
        """Never ends while there is anything to call."""
        stage = self.stage
        if not stage.generates:
            return iter(())
        again = boundaries.tasks(stage, self._boundaries, rich=False)
        streams = {
            "pairs of transitions": sequences.pairs(stage),
            "detours": sequences.detours(stage),
        }
        return self._in_turn(streams, again, walks.walks(stage))

    def left_out(self) -> list[str]:
        """The kinds of test of which some were still to come when the run ended."""
        was_done = self.stage.bookmarks.was_done
        streams = (stream for each in self._begun for stream in each.items())
        return [name for name, rest in streams if any(not was_done(task.key) for task in rest)]

    def _in_turn(self, named: Streams, *others: Iterator[Task]) -> Iterator[Task]:
        self._begun.append(named)
        return _round_robin(deque([*named.values(), *others]))


async def _set_up(errand: Errand) -> None:
    await set_up(errand.stage, errand.line, errand.purse)


async def _call_nowhere(errand: Errand) -> None:
    stage, request = errand.stage, stray_request(errand.stage.options.endpoint)
    with suppress(CredentialError):
        signed = stage.signer.authorise(request)
        stage.calls += 1
        stage.sameness.note(request, await exchanged(errand.line, signed))


def _round_robin(streams: deque[Iterator[Task]]) -> Iterator[Task]:
    while streams:
        stream = streams.popleft()
        if task := next(stream, None):
            yield task
            streams.append(stream)
