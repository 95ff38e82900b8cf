"""One audition, from the first call to the verdict, told as events."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from time import monotonic

from certification.engine.events import Event, Finished, Found, Paused, Progressed
from certification.engine.judging import confirming
from certification.engine.judging.charge import Needs
from certification.engine.options import Options
from certification.engine.pacing import checkpoints
from certification.engine.pacing.scheduler import Interrupted, Job
from certification.engine.proxy.conclusion import conclude
from certification.engine.running.budget import Budget
from certification.engine.running.profiles import within_profile
from certification.engine.running.programme import Programme
from certification.engine.running.stage import Stage
from certification.engine.strategies import injections
from certification.engine.verdicts.attribution import Attribution
from certification.engine.verdicts.doubts import why_absent
from certification.engine.verdicts.verdict import report
from registry.descriptions.specification import Specification
from registry.descriptions.wording import count, series

ATTEMPTS = 5
ATTEMPTS_ONCE_FAILED = 2
SHARE_BEFORE_INVALID = 0.8
INTERRUPTED = "The run was interrupted."


def audition(
    specification: Specification, options: Options, is_interrupted: Callable[[], bool] = bool
) -> Iterator[Event]:
    """Raises `OptionError` before the first event. Closing the generator stops the run.

    Once `is_interrupted`, it ends at once with a report of what has been proved so far.
    """
    specification = within_profile(specification, options.profile)
    with closing(perform(Stage(specification, options), is_interrupted)) as events:
        yield from map(Attribution(specification), events)


def perform(
    stage: Stage, is_interrupted: Callable[[], bool] = bool
) -> Generator[Event, None, None]:
    try:
        events = Run(stage).events(is_interrupted)
        yield from map(stage.signer.masked, events)
    finally:
        stage.scheduler.close()


def sitting(
    specification: Specification, options: Options, checkpoint: bytes
) -> Iterator[Event | Paused]:
    """As `audition`, but pauses rather than wait long. At first, `checkpoint` is empty."""
    stage = Stage(within_profile(specification, options.profile), options)
    stage.gate.can_pause, attributed = True, Attribution(stage.specification)
    try:
        run = Run(stage)
        if checkpoint:
            checkpoints.resume(stage, checkpoint)
        yield from map(attributed, map(stage.signer.masked, run.events()))
    except Interrupted as interruption:
        yield from map(attributed, map(stage.signer.masked, run.news()))
        stage.earlier_seconds, stage.working_seconds = run.budget.elapsed, run.budget.worked
        wait, keeps_place = interruption.wait, _relies_on_leftovers(stage)
        seconds = max(wait.until - monotonic(), 0)
        yield Paused(checkpoints.written(stage), seconds, wait.reason, keeps_place)
    finally:
        stage.scheduler.close()


def _relies_on_leftovers(stage: Stage) -> bool:
    """Whether later cases may count on data from earlier ones, which another run would upset."""
    if stage.side_by_side or stage.setup:
        return False
    items = stage.coverage.items.values()
    return bool(stage.shared.unrestorable) or any(e.kind == "case" and e.is_open for e in items)


class Run:
    def __init__(self, stage: Stage) -> None:
        self.stage, self.programme = stage, Programme(stage)
        self.budget = Budget(stage)

    def events(self, is_interrupted: Callable[[], bool] = bool) -> Iterator[Event]:
        watch, events = self.stage.watch, self._until(is_interrupted)
        return map(watch.secrets.report, events) if watch else events

    def _until(self, is_interrupted: Callable[[], bool]) -> Iterator[Event]:
        """Calls in flight are given up unjudged: the service may be stopping too."""
        stage = self.stage
        for event in self._events():
            yield event
            if is_interrupted():
                stage.findings.doubt(INTERRUPTED)
                stage.halt(INTERRUPTED)
                break
        if stage.watch:
            conclude(stage, stage.watch)
        if not stage.halted and (left_out := self.programme.left_out()):
            limit = count(self.budget.calls, "call")
            stage.findings.note(f"A budget of {limit} left out some {series(left_out, most=12)}.")
        yield from self.news()
        yield Finished(report(stage, self.budget.elapsed))

    def _events(self) -> Iterator[Event]:
        stage, programme, budget = self.stage, self.programme, self.budget
        yield self._progress()
        for attempt in range(ATTEMPTS):
            if attempt < ATTEMPTS_ONCE_FAILED or not stage.findings.musts:
                is_last = attempt == ATTEMPTS - 1
                yield from self.phase(budget.beyond(programme.required(attempt)), alone=is_last)
        if stage.findings.presence.is_in_doubt and not stage.findings.presence.may_lack_values:
            stage.halt(why_absent(stage), [])
        yield from self._perform(budget.beyond(programme.sameness_check()))
        if programme.can_lose_its_place:
            yield from self._spare_phases(SHARE_BEFORE_INVALID)
            yield from self._perform(budget.beyond(confirming.shrinkings(stage)))
            yield from self.phase(budget.beyond(programme.first_invalid()))
            yield from self.phase(budget.within(programme.further_invalid()))
        else:
            yield from self.phase(budget.beyond(programme.first_invalid()))
            yield from self._spare_phases(1)
        yield from self._perform(budget.beyond(confirming.shrinkings(stage)))
        if stage.watch:
            yield from self._injections(stage.watch.accuses and not stage.findings.musts)

    def news(self) -> Iterator[Event]:
        yield from map(Found, self.stage.findings.news())
        yield self._progress()

    def _injections(self, is_wanted: bool) -> Iterator[Event]:
        """After all else, since a service may remember that a dependency has failed."""
        for tasks in (injections.failures, injections.wrong_data) if is_wanted else ():
            yield from self.phase(self.budget.beyond(tasks(self.stage)), alone=True)
            yield from self._perform(self.budget.beyond(confirming.shrinkings(self.stage)))

    def _spare_phases(self, share: float) -> Iterator[Event]:
        yield from self.phase(self.budget.within(self.programme.timed(), share))
        yield from self.phase(self.budget.within(self.programme.targeted(), share))
        yield from self.phase(self.budget.within(self.programme.exploring(), share))

    def phase(self, jobs: Iterator[Job | None], alone: bool = False) -> Iterator[Event]:
        """Breaks off now and then for what must be confirmed at once."""
        stage = self.stage
        is_done = False

        def until_urgent() -> Iterator[Job | None]:
            nonlocal is_done
            while not is_done and not confirming.is_urgent(stage):
                job = next(jobs, StopIteration)
                is_done = job is StopIteration
                yield None if isinstance(job, type) else job

        while not is_done:
            yield from self._perform(until_urgent(), alone)
            yield from self._confirm()
            is_done |= confirming.is_urgent(stage)  # it could not be replayed

    def _confirm(self) -> Iterator[Event]:
        stage = self.stage
        confirming.settle_refusals(stage)
        if not stage.findings.waiting_for(Needs.RECURRENCE):
            return
        reuse, stage.client.reuse_connections = stage.client.reuse_connections, False
        stage.client.hang_up()
        yield from self._perform(self.budget.beyond(confirming.confirmations(stage, True)), True)
        stage.client.reuse_connections = reuse and not stage.wants_gentleness
        stage.lanes = 1 if stage.wants_gentleness else stage.lanes
        yield from self._perform(self.budget.beyond(confirming.confirmations(stage, False)))

    def _perform(self, jobs: Iterator[Job | None], alone: bool = False) -> Iterator[Event]:
        stage, scheduler = self.stage, self.stage.scheduler

        def paced() -> Iterator[Job | None]:
            for job in jobs:
                # The first call goes alone: it may show that the endpoint is dead, or set a cookie.
                scheduler.overlaps = stage.side_by_side and stage.answers > 0 and not alone
                scheduler.lanes = stage.lanes
                yield job

        for _ in scheduler.run(paced()):
            limit = stage.options.max_seconds
            if limit and self.budget.worked > limit:
                stage.halt(f"The run reached its limit of {limit:g} s.")
            yield from self.news()

    def _progress(self) -> Progressed:
        stage = self.stage
        budget = max(self.programme.expected_calls(self.budget.calls), stage.calls)
        activity, marks = self.budget.activity, tuple(stage.coverage.marks)
        scene = stage.dealings.scene()
        return Progressed(stage.calls, budget, *stage.coverage.progress(), activity, marks, scene)
