"""Runs cases, as a stream of events that ends with a report."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from certification.engine.processes.cases.differences import Difference, differences
from certification.engine.processes.cases.model import Behaviour, Case
from certification.engine.processes.cases.playing import Play, called
from certification.engine.processes.findings import Finding
from certification.engine.processes.partners import Partners
from certification.engine.processes.running.faults import UNREACHABLE, UNREADABLE
from certification.engine.results import Verdict
from registry.descriptions.files.xml import local
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.wording import count, series

GRAVE = ("unhandled-fault", "no-reply", "uncompensated", "protocol", "deadlock")
Status = Literal["passed", "failed", "inconclusive", "skipped"]


@dataclass
class Result:
    """`reasons` say why it was skipped or is inconclusive. `ending` is the fault or limit."""

    case: str
    type: int
    status: Status
    reasons: list[str] = field(default_factory=list)
    differences: list[Difference] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    behaviour: Behaviour = field(default_factory=Behaviour)
    activities: list[str] = field(default_factory=list)
    injected: str = ""
    ending: str = ""
    steps: list[dict[str, Any]] = field(default_factory=list)

    def as_data(self) -> dict[str, Any]:
        return asdict(self) | {"behaviour": self.behaviour.as_data()}


@dataclass(frozen=True)
class CaseStarted:
    case: str


@dataclass(frozen=True)
class Happened:
    """See `Happening` for the kinds."""

    case: str
    kind: str
    activity: str
    detail: str


@dataclass(frozen=True)
class CaseEnded:
    result: Result


@dataclass(frozen=True)
class Finished:
    report: dict[str, Any]


Event = CaseStarted | Happened | CaseEnded | Finished


def run_cases(partners: Partners, cases: Iterable[Case], version: str = "") -> Iterator[Event]:
    """`version` is the process's label, for the cases' rules of applicability."""
    results = []
    for case in cases:
        yield CaseStarted(case.name)
        if reason := why_not(case, partners, version):
            results.append(Result(case.name, case.type, "skipped", [reason]))
        else:
            for each in (play := Play(case, partners)):
                yield Happened(case.name, each.kind, each.activity, each.detail)
            results.append(judge(case, play))
        yield CaseEnded(results[-1])
    yield Finished(report(partners.process, results))


def report_of(partners: Partners, cases: Iterable[Case], version: str = "") -> dict[str, Any]:
    return next(e.report for e in run_cases(partners, cases, version) if isinstance(e, Finished))


def injection_report(partners: Partners, cases: Iterable[Case]) -> dict[str, Any]:
    return as_campaign(report_of(partners, cases))


def as_campaign(found: dict[str, Any]) -> dict[str, Any]:
    """New injections ask not only whether the process has changed, but whether it copes."""
    if not (bad := sum(map(_ended_badly, found["cases"]))):
        return found
    cases = [e | {"status": "failed"} if _ended_badly(e) else e for e in found["cases"]]
    summary = f"{count(len(cases), 'injection')}, of which {bad:,} ended badly."
    return found | {"verdict": "failed", "summary": summary, "cases": cases}


def _ended_badly(result: dict[str, Any]) -> bool:
    """In an inconclusive case, only the injected fault itself is surely not of our making."""
    is_injected = result["behaviour"].get("fault") in (local(UNREACHABLE), local(UNREADABLE))
    is_sure = result["status"] != "inconclusive" or is_injected
    return is_sure and any(each["check"] in GRAVE for each in result["findings"])


def played(case: Case, partners: Partners) -> Play:
    for _ in (play := Play(case, partners)):
        pass
    return play


def why_not(case: Case, partners: Partners, version: str) -> str:
    rules, process = case.rules, partners.process
    if version in rules.except_versions:
        return f"it does not apply to version {version}"
    if rules.versions and version not in rules.versions:
        return f"it applies only to version {series(rules.versions, 'or')}"
    if gone := [
        e for e in rules.needs if e not in process.activities and e not in process.branches
    ]:
        return f"the process has no {series(gone, 'or')}"
    for step in case.steps if case.type == 1 else ():
        if called(process, step.operation) is None:
            return f"the process has no partner with {step.operation}"
        if partners[link := step.operation.rpartition(".")[0]].is_isolated:
            return f"'{link}' is neither live nor mocked"
    return ""


def judge(case: Case, play: Play) -> Result:
    found = [*differences(case.expected, play.behaviour), *_unsent(case, play)]
    used = dict.fromkeys(each.detail for each in play.log.happenings if each.kind == "extension")
    demands = play.partners.process.demands
    is_misread = demands and case.type != 1 and any(each.level == "must" for each in play.findings)
    is_excused = case.level == "should" or used or play.doubts or is_misread
    findings = [replace(each, level="should") if is_excused else each for each in play.findings]
    reasons = list(dict.fromkeys(play.doubts)) if found or case.type == 1 else []
    if play.behaviour.outcome == "overran":
        reasons.append(f"it was stopped, since {play.ending}")
    is_wrong = any(each.level == "must" for each in findings) or (found and not reasons)
    reasons += [f"it passes a vendor extension, which was not really run: {each}" for each in used]
    reasons += [f"it depends on this: {each.message.rstrip('.')}" for each in demands if is_misread]
    status: Status = "failed" if is_wrong else "inconclusive" if reasons else "passed"
    return Result(
        case.name,
        case.type,
        status,
        reasons,
        found,
        list(dict.fromkeys(findings)),
        play.behaviour,
        list(play.log.entered),
        play.injected,
        play.ending,
        [each.as_data() for each in case.steps],
    )


def _unsent(case: Case, play: Play) -> list[Difference]:
    """Where a case says how the process ends, that also says whether messages are left over."""
    left = [each for each in play.left if each.action == "send" and case.expected.outcome is None]
    is_due = left and not play.injected
    return [Difference(f"send {left[0].operation}", "it to be taken", "it not")] if is_due else []


def report(process: Process, results: list[Result]) -> dict[str, Any]:
    """Plain data. Each finding stands once, at its gravest level, with the cases that show it."""
    statuses = [each.status for each in results]
    verdict: Verdict = "failed" if "failed" in statuses else "passed"
    if verdict == "passed" and ("inconclusive" in statuses or "passed" not in statuses):
        verdict = "inconclusive"
    findings: dict[tuple[str, str, str], dict[str, Any]] = {}
    for result in results:
        for each in result.findings:
            key = each.check, each.activity, each.message.partition(": ")[0]
            entry = findings.setdefault(key, asdict(each) | {"cases": []})
            entry["level"] = min(entry["level"], each.level)
            entry["cases"] += [result.case] * (result.case not in entry["cases"])
    reached = {
        e for result in results for e in (*result.activities, *(result.behaviour.path or ()))
    }
    tally = [f"{statuses.count(each):,} {each}" for each in dict.fromkeys(sorted(statuses))]
    return {
        "process": process.name,
        "verdict": verdict,
        "summary": count(len(results), "case") + (f": {series(tally)}." if tally else "."),
        "findings": sorted(findings.values(), key=lambda each: each["level"]),
        "coverage": {
            "branches": {each: each in reached for each in process.branches},
            "activities": {each: each in reached for each in process.activities},
        },
        "cases": [each.as_data() for each in results],
    }
