"""Turns tasks into jobs, as far as the calls and the time of a run allow."""

from collections.abc import Iterable, Iterator
from math import inf
from time import monotonic

from certification.engine.conversations.endings import Purse
from certification.engine.options import DEFAULT_BUDGET
from certification.engine.pacing.scheduler import Job
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage

MOST_IDLE_TASKS = 200  # in a row without a call, after which nothing is left to call
LEAST_USEFUL_CALLS = 4
TIDYING_RESERVE = 0.02
REPLAY_RESERVE = 0.15  # of a hard limit on calls, once there are findings
SPARE_SHARE_OF_TIME = 0.8
PATIENCE_WITH_THE_SLOW = 20  # seconds of optional tests for a service already found too slow


class Budget:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.calls = stage.options.max_calls or DEFAULT_BUDGET
        self.activity = "Starting"
        self._started, self._waited_before = monotonic(), stage.gate.pacer.waited
        self._allowances: dict[Purse, float] = {}
        self._idle = 0

    @property
    def elapsed(self) -> float:
        return monotonic() - self._started + self.stage.earlier_seconds

    @property
    def worked(self) -> float:
        """Without the time spent waiting for a limit."""
        waited = self.stage.gate.pacer.waited - self._waited_before
        return monotonic() - self._started - waited + self.stage.working_seconds

    def beyond(self, tasks: Iterable[Task]) -> Iterator[Job | None]:
        """For work that a verdict needs, which only a hard limit stops."""
        for task in self._undone(tasks) if self.stage.may_call else ():
            self.activity = task.activity
            yield Errand(self.stage, task, Purse(inf)).run()
            if not self.stage.may_call:
                return

    def within(self, tasks: Iterator[Task], share: float = 1) -> Iterator[Job | None]:
        """A task starts only when it fits beside the most that the running ones may spend.

        So the same tasks run, whichever answers come first.
        """
        self._idle, tasks = 0, self._undone(tasks)
        while self._idle < MOST_IDLE_TASKS and self._left(share) >= LEAST_USEFUL_CALLS:
            if (task := next(tasks, None)) is None:
                return
            while self._allowances and self._left(share) - self._promised() < task.calls:
                yield None
            if (calls := min(task.calls, self._left(share))) >= LEAST_USEFUL_CALLS:
                self.activity = task.activity
                purse = Purse(calls)
                self._allowances[purse] = calls
                yield self._spend(task, purse)

    def _undone(self, tasks: Iterable[Task]) -> Iterator[Task]:
        marks = self.stage.bookmarks
        return (
            e for e in tasks if not ((marks.earlier or marks.too_large) and marks.was_done(e.key))
        )

    async def _spend(self, task: Task, purse: Purse) -> None:
        await Errand(self.stage, task, purse).run()
        del self._allowances[purse]
        self._idle = 0 if purse.spent else self._idle + 1

    def _promised(self) -> float:
        return sum(max(calls - purse.spent, 0) for purse, calls in self._allowances.items())

    def _left(self, share: float) -> int:
        stage, limit = self.stage, self.stage.options.max_seconds
        if not stage.may_call or (limit and self.worked > limit * SPARE_SHARE_OF_TIME):
            return 0
        is_slow = (each.charge.check == "slow" for each in stage.findings.proven.values())
        if self.worked > PATIENCE_WITH_THE_SLOW and any(is_slow):
            return 0
        if stage.options.max_calls and (stage.findings.proven or stage.findings.unproven):
            share -= REPLAY_RESERVE
        if not (stage.side_by_side and stage.planners):
            share -= TIDYING_RESERVE
        forgiven = 0 if stage.options.max_calls else stage.bookmarks.lost_calls
        return int(self.calls * share) - stage.calls + forgiven
