"""The order of a run's work: first all that a verdict needs, then what the budget buys."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from certification.engine.errand import Task
from certification.engine.stage import Stage
from certification.engine.strategies import (
    data,
    deadlines,
    illegal,
    invalid,
    operations,
    sequences,
    suite,
    transitions,
    walks,
)


class Programme:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        strategies, specification = stage.options.strategies, stage.specification
        self.has_suites = "suite" in strategies
        self.generates = strategies != ("suite",)
        self.disciplined = "disciplined" in strategies
        cases = (case for each in specification.suites for case in each.cases)
        called = dict.fromkeys(step.call for case in cases for step in case.steps)
        self.scope = list(stage.operations if self.generates else called)

    def expect(self) -> None:
        """Lists all that must be covered, before any call is made."""
        stage = self.stage
        operations.expect(stage, self.scope)
        if self.has_suites:
            suite.expect(stage)
        if self.generates:
            transitions.expect(stage)
        if stage.malicious:
            illegal.expect(stage)
            invalid.expect(stage)

    def required(self, attempt: int) -> Iterator[Task]:
        """After the first attempt, only what is still missed."""
        stage = self.stage
        if self.has_suites:
            yield from suite.required(stage, attempt)
        if self.generates:
            yield from transitions.required(stage, attempt)
            yield from operations.required(stage, attempt)
        if stage.malicious:
            yield from illegal.required(stage, attempt)

    @property
    def can_lose_its_place(self) -> bool:
        """Whether an accepted invalid message would leave no way to start another case."""
        stage = self.stage
        return bool(stage.planners) and not (stage.side_by_side or stage.setup)

    def first_invalid(self) -> Iterator[Task]:
        return invalid.first_batches(self.stage) if self.stage.malicious else iter(())

    def further_invalid(self) -> Iterator[Task]:
        return invalid.further_batches(self.stage) if self.stage.malicious else iter(())

    def expected_calls(self, budget: int) -> int:
        suites, options = self.stage.specification.suites, self.stage.options
        steps = sum(len(case.steps) for each in suites for case in each.cases) * options.repeat
        expected = max(steps * self.has_suites, budget * self.generates)
        return min(expected, options.max_calls or expected)

    def spare(self) -> Iterator[Task]:
        """Never ends while there is anything to call. The likeliest to find a fault come first."""
        stage = self.stage
        if not self.generates:
            return iter(())
        first: list[Iterator[Task]] = [data.boundaries(stage), sequences.entries(stage)]
        if self.disciplined:
            first += [data.partitioned(stage), data.paired(stage), sequences.loops(stage)]
            first += [operations.in_every_state(stage), operations.partitioned(stage)]
        if not self.can_lose_its_place:
            first.append(self.further_invalid())
        later = [sequences.pairs(stage), data.boundaries(stage, again=1), walks.walks(stage)]
        return chain(deadlines.timed(stage), _in_turn(first), _in_turn(later))


def _in_turn(streams: Iterable[Iterator[Task]]) -> Iterator[Task]:
    queue = deque(streams)
    while queue:
        stream = queue.popleft()
        if task := next(stream, None):
            yield task
            queue.append(stream)
