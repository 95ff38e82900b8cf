"""Measures how fast a service is today, and makes objectives of that."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from certification.engine.events import Progressed
from certification.engine.levels.judging import CLOSER_LOOK, TOLERANCE, bounded
from certification.engine.options import OptionError, Options
from certification.engine.running.rounds import Rounds, narrowed
from registry.descriptions.formats.agreements.fitting import cases_by_name
from registry.descriptions.formats.agreements.model import Metric, Objective
from registry.descriptions.model.suite import Case, Wait
from registry.descriptions.problems import did_you_mean
from registry.descriptions.specification import Specification

PLAYS = 100
PLAYS_FOR_A_PERCENTILE = 200  # of fewer, stray slow calls now and then make up the whole tail
MOST_CASES = 3


@dataclass(frozen=True, kw_only=True)
class Aims:
    """Without `cases`, a few short ones are timed. With a `percentile` there is no `tolerance`."""

    cases: Collection[str] = ()
    metrics: Collection[Metric] = ("response_time", "throughput")
    percentile: float | None = None
    tolerance: float = TOLERANCE
    plays: int | None = None

    @property
    def samples(self) -> int:
        return self.plays or (PLAYS_FOR_A_PERCENTILE if self.percentile else PLAYS)


@dataclass(frozen=True)
class Measured:
    """Always the last event. `notes` name the cases that gave no objective."""

    objectives: list[Objective]
    notes: list[str]
    calls: int


def measure_baseline(
    specification: Specification, options: Options, aims: Aims
) -> Iterator[Progressed | Measured]:
    """Raises `OptionError` before the first event."""
    rounds = Rounds(specification, options)
    cases = _chosen(rounds.specification, options, aims)
    suites = narrowed(rounds.specification.suites, cases.values())
    played = yield from rounds.play("Measuring", suites, for_timing(options, aims.samples))
    objectives, notes = [], []
    for name, result in played.cases:
        if (case := cases.get(name)) is None:
            continue
        if len(result.seconds) < min(aims.samples, CLOSER_LOOK):
            why = result.reason.rstrip(".") or "it was played too few times"
            notes.append(f"The case '{name}' was not timed: {why}.")
            continue
        for metric in aims.metrics:
            title = f"{metric.replace('_', ' ').capitalize()} of {name}"
            aim = Objective(name=title, metric=metric, case=name, percentile=aims.percentile)
            objectives.append(bounded(aim, result.seconds, len(case.steps), aims.tolerance))
    yield Measured(objectives, notes, rounds.calls)


def for_timing(options: Options, plays: int) -> Options:
    """One call at a time, since our own other calls would slow it."""
    return replace(options, strategies=("suite",), repeat=plays, concurrency=1, mode="soft")


def cost(case: Case) -> tuple[bool, bool, int]:
    """Orders cases by how well they lend themselves to being played often."""
    waits = any(isinstance(each, Wait) for each in case.script)
    return waits or bool(case.takes), any(each.fault for each in case.steps), len(case.steps)


def _chosen(specification: Specification, options: Options, aims: Aims) -> dict[str, Case]:
    cases, operations = cases_by_name(specification.suites), specification.interface.operations
    for name in aims.cases:
        if name not in cases:
            raise OptionError(f"The suites have no case '{name}'.{did_you_mean(name, cases)}")
    if aims.cases:
        return {name: cases[name] for name in aims.cases}
    chosen: dict[str, Case] = {}
    called: set[str] = set()
    for name, case in sorted(cases.items(), key=lambda each: cost(each[1])):
        calls = {step.call for step in case.steps}
        may_run = options.side_effects or all(operations[each].safe for each in calls)
        if (
            may_run
            and calls - called
            and len(chosen) < MOST_CASES
            and not (chosen and cost(case)[0])
        ):
            chosen[name] = case
            called |= calls
    if not chosen:
        raise OptionError("No case can be timed here. Add a suite, or allow its side effects.")
    return chosen
