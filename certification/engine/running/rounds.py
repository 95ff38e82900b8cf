"""Several runs against one endpoint, one after another, with all their turns kept."""

from collections.abc import Collection, Generator
from dataclasses import dataclass, replace
from functools import cached_property
from time import monotonic, sleep

from certification.engine.conversations.turns import Turn
from certification.engine.events import Finished, Progressed
from certification.engine.options import Options
from certification.engine.results import CaseResult, Report
from certification.engine.run import perform
from certification.engine.running.profiles import within_profile
from certification.engine.running.stage import Stage
from certification.engine.verdicts.outcomes import case_results
from registry.descriptions.model.suite import Case, Suite
from registry.descriptions.specification import Specification


@dataclass(frozen=True)
class Round:
    """The report is masked, and the turns are not."""

    stage: Stage
    report: Report
    transcripts: list[tuple[Case | None, list[Turn]]]

    @cached_property
    def cases(self) -> list[tuple[str, CaseResult]]:
        """The report's, each with its own "Suite: case", of which a mask may have hidden a part."""
        names = (f"{each.suite}: {each.name}" for each in case_results(self.stage))
        return list(zip(names, self.report.cases, strict=True))


class Rounds:
    """The rate, `max_calls` and `max_seconds` of the options hold for all the rounds together."""

    def __init__(self, specification: Specification, options: Options) -> None:
        self.specification, self.options = within_profile(specification, options.profile), options
        self.calls, self._waited = 0, 0.0
        self._started = self._next_call = monotonic()

    @property
    def elapsed(self) -> float:
        """Without the time spent waiting for a limit."""
        return monotonic() - self._started - self._waited

    @property
    def may_go_on(self) -> bool:
        most, seconds = self.options.max_calls, self.options.max_seconds
        return not ((most and self.calls >= most) or (seconds and self.elapsed >= seconds))

    def play(
        self, activity: str, suites: list[Suite], options: Options
    ) -> Generator[Progressed, None, Round]:
        """`options` are this round's own."""
        if most := self.options.max_calls:
            left = max(most - self.calls, 1)
            options = replace(options, max_calls=min(left, options.max_calls or left))
        if seconds := self.options.max_seconds:
            options = replace(options, max_seconds=max(seconds - self.elapsed, 0.1))
        sleep(max(self._next_call - monotonic(), 0))
        stage = Stage(replace(self.specification, suites=suites), options)
        stage.transcripts, waited = [], stage.gate.pacer.waited
        for event in perform(stage):
            if isinstance(event, Finished):
                self.calls += stage.calls
                self._waited += stage.gate.pacer.waited - waited
                self._next_call = monotonic() + stage.gate.spacing
                return Round(stage, event.report, [each for each in stage.transcripts if each[1]])
            if isinstance(event, Progressed):
                calls, budget = self.calls + event.calls, self.calls + event.budget
                yield replace(event, calls=calls, budget=budget, activity=activity)
        raise AssertionError("a run ends with its report")


def narrowed(suites: list[Suite], cases: Collection[Case]) -> list[Suite]:
    """With only these cases, and those that give what they take."""
    taken = {name for case in cases for name in case.takes}
    return [
        replace(suite, cases=kept)
        for suite in suites
        if (kept := tuple(e for e in suite.cases if e in cases or taken.intersection(e.gives)))
    ]
