"""One check of a contract: its suites, strong or soft, and then its objectives."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace

from certification.engine.conversations.turns import Turn, outcome_of
from certification.engine.events import Progressed
from certification.engine.levels.baseline import cost, for_timing
from certification.engine.levels.breaches import Kind, Sign
from certification.engine.levels.judging import Standing, further_samples, judge, unknown
from certification.engine.levels.symptoms import outage_sign, reading_of, usage_of
from certification.engine.levels.usage import Usage
from certification.engine.options import Options
from certification.engine.results import Report
from certification.engine.running.rounds import Round, Rounds, narrowed
from registry.descriptions.formats.agreements.fitting import cases_by_name, fitted
from registry.descriptions.formats.agreements.model import Objective
from registry.descriptions.model.suite import Case
from registry.descriptions.specification import Specification

SLOW_CHECKS = ("slow", "hang")
LOOKS = 2


@dataclass(frozen=True)
class Checked:
    """Always the last event, and plain data. `reasons` explains each sign that is not good.

    `report` is that of the suites. `standings` has each objective but those with a window, which
    are judged from the `usage` of many checks.
    """

    signs: dict[Kind, Sign]
    reasons: dict[Kind, str]
    report: Report
    standings: list[Standing]
    usage: Usage
    calls: int


def check(
    specification: Specification, options: Options, objectives: Iterable[Objective] = ()
) -> Iterator[Progressed | Checked]:
    """Raises `OptionError` before the first event."""
    rounds = Rounds(specification, options)
    suites = rounds.specification.suites
    once = replace(options, strategies=("suite",), repeat=1, was_reached=True)
    played = yield from rounds.play("Running the suites", suites, once)
    own = [each for each in fitted(objectives, suites) if not (each.window and each.is_measurable)]
    timer = _Timer(rounds, played)
    if (outage := outage_sign(timer.turns)) == "good":
        yield from timer.measure([each for each in own if each.is_measurable])
    standings = [timer.standing(each) for each in own]
    told = _conduct(outage, played, standings)
    told["outage"] = _outage(outage, played)
    yield Checked(
        signs={kind: sign for kind, (sign, _) in told.items()},
        reasons={kind: reason for kind, (sign, reason) in told.items() if sign != "good"},
        report=played.report,
        standings=standings,
        usage=usage_of(timer.turns, outage),
        calls=rounds.calls,
    )


class _Timer:
    def __init__(self, rounds: Rounds, first: Round) -> None:
        self.rounds, self.cases = rounds, cases_by_name(rounds.specification.suites)
        self.turns: list[Turn] = [turn for _, turns in first.transcripts for turn in turns]
        self.plays: defaultdict[str, list[float]] = defaultdict(list)
        ended = {name for name, result in first.cases if result.seconds}
        self.playable = [case for name, case in self.cases.items() if name in ended]

    def measure(self, objectives: list[Objective]) -> Generator[Progressed, None, None]:
        for _ in range(LOOKS):
            wanted = [
                (self._case(each), further_samples(each, *self._times(each))) for each in objectives
            ]
            cases = [case for case, plays in wanted if case and plays]
            if not (cases and self.rounds.may_go_on):
                return
            suites = narrowed(self.rounds.specification.suites, cases)
            options = for_timing(self.rounds.options, max(n for case, n in wanted if case))
            played = yield from self.rounds.play("Measuring", suites, options)
            self.turns += [turn for _, turns in played.transcripts for turn in turns]
            for name, result in played.cases:
                self.plays[name] += result.seconds

    def standing(self, objective: Objective) -> Standing:
        if not objective.is_measurable:
            return unknown(objective, objective.reason)
        return judge(objective, *self._times(objective))

    def _case(self, objective: Objective) -> Case | None:
        """The one to play for more samples."""
        if objective.case:
            return case if (case := self.cases[objective.case]) in self.playable else None
        fits = (c for c in self.playable if objective.operation in ("", *(s.call for s in c.steps)))
        return min(fits, key=cost, default=None)

    def _times(self, objective: Objective) -> tuple[list[float], int]:
        if objective.case:
            return self.plays[objective.case], len(self.cases[objective.case].steps)
        turns = (e for e in self.turns if objective.operation in ("", e.intent.operation.name))
        return [each.response.seconds for each in turns if reading_of(each) == "answered"], 1


def _outage(sign: Sign, played: Round) -> tuple[Sign, str]:
    errors = [e for _, turns in played.transcripts for e in turns if reading_of(e) == "error"]
    if sign != "bad":
        return sign, played.report.summary
    cause = played.stage.signer.masked_text(outcome_of(errors[-1]))
    return sign, f"The service did not answer properly: {cause}."


def _conduct(
    outage: Sign, played: Round, standings: list[Standing]
) -> dict[Kind, tuple[Sign, str]]:
    """Behaviour and slowness, of which a service that is out shows nothing."""
    report, mode = played.report, played.stage.options.mode
    if outage != "good":
        reason = "The service was out." if outage == "bad" else report.summary
        return {"behaviour": ("unknown", reason), "slowness": ("unknown", reason)}
    outcomes = [(getattr(each, mode), each) for each in report.cases if each.level == "must"]
    failed = [each for outcome, each in outcomes if outcome == "failed"]
    wrong = [each.reason for each in failed if each.check not in SLOW_CHECKS]
    slow = [each.reason for each in failed if each.check in SLOW_CHECKS]
    slow += [each.message for each in standings if each.status == "breached"]
    # A case that can never run here, as for its side effects, must not keep an alert open.
    barred = {item.name for item in played.stage.coverage.items.values() if item.hopeless}
    musts = ((name, each) for name, each in played.cases if each.level == "must")
    unplayed = {name for name, each in musts if getattr(each, mode) == "inconclusive"} - barred
    behaviour: tuple[Sign, str] = ("good", "")
    if wrong:
        behaviour = ("bad", wrong[0])
    elif unplayed or all(outcome != "passed" for outcome, _ in outcomes):
        behaviour = ("unknown", report.summary)
    is_cut_short = bool(failed or unplayed)
    return {"behaviour": behaviour, "slowness": _slowness(slow, standings, is_cut_short)}


def _slowness(slow: list[str], standings: list[Standing], is_cut_short: bool) -> tuple[Sign, str]:
    if slow:
        return "bad", slow[0]
    if is_cut_short and standings and all(each.status == "unknown" for each in standings):
        return "unknown", standings[0].message
    return "good", ""
