"""Reads a contract's terms, and checks them. Runs in the sandbox, without Django."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from hashlib import sha256

from certification.engine.events import Progressed
from certification.engine.levels.baseline import Aims, measure_baseline
from certification.engine.levels.check import SLOW_CHECKS, Checked, check
from certification.engine.options import Options
from certification.engine.results import Finding
from certification.runs.additions import read_additions
from certification.runs.job import Message, Supplies, Told, told
from portal.sandbox.plain import Plain, storable
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.agreements.fitting import cases_by_name, fitted
from registry.descriptions.formats.agreements.model import Agreement, Objective
from registry.descriptions.formats.agreements.native import levels_yaml
from registry.descriptions.formats.agreements.reader import read_agreement
from registry.descriptions.formats.agreements.wsla_writer import wsla
from registry.descriptions.model.suite import Suite
from registry.descriptions.problems import Problem, SpecificationError
from registry.descriptions.specification import Specification, read_specification
from registry.descriptions.wording import count
from registry.specifications.reading import Files

MOST_FAILURES = 20
MOST_DIFFERENCES = 20


def key_of(objective: Objective) -> str:
    """Two subscribers may give one name to different objectives."""
    return sha256(repr(objective).encode()).hexdigest()


def own_suites(files: Files) -> list[str]:
    """The specification's suites, as native text."""
    return [storable(suite_yaml(each)) for each in read_specification(Bundle(files)).suites]


def read_terms(
    files: Files, suites: list[str], levels: list[Plain], added: tuple[str, bytes] | None = None
) -> Plain:
    """Each suite's name and cases, and the objectives that fit them."""
    objectives, warnings = _objectives(levels), []
    read = [_specification(files, [text]).suites for text in suites]
    if added:
        agreement = read_agreement(*added)
        named = {each.name: each for each in [*objectives, *agreement.objectives]}
        objectives, warnings = list(named.values()), list(map(str, agreement.warnings))
    joined = [suite for each in read for suite in each]
    _require_unlike_names(joined)
    terms = {
        "suites": [
            {"name": ", ".join(e.name for e in each), "cases": list(cases_by_name(each))}
            for each in read
        ],
        "levels": list(map(asdict, fitted(objectives, joined))),
        "warnings": warnings,
    }
    return dict(storable(terms))


def _require_unlike_names(suites: list[Suite]) -> None:
    if twins := [name for name, times in Counter(e.name for e in suites).items() if times > 1]:
        messages = (f"Two suites are named '{name}'. Choose one of them." for name in twins)
        raise SpecificationError(*(Problem(None, each) for each in messages))


def write_levels(form: str, facts: Plain, levels: list[Plain]) -> str:
    agreement = Agreement(objectives=_objectives(levels), **facts)
    return wsla(agreement).decode() if form == "wsla" else levels_yaml(agreement)


def run_check(
    files: Files, options: Options, supplies: Supplies, suites: list[str], levels: list[Plain]
) -> Iterator[Message]:
    """`levels` have no windows. The report has a standing for each, under `key_of` it."""

    def work(options: Options) -> Iterator[Told]:
        objectives = _objectives(levels)
        for event in check(_specification(files, suites), options, objectives):
            if isinstance(event, Progressed):
                yield event
            else:
                yield "report", _report(event, options.mode, objectives)

    return told(work, options, supplies)


def run_baseline(
    files: Files, options: Options, supplies: Supplies, suites: list[str], aims: Plain
) -> Iterator[Message]:
    def work(options: Options) -> Iterator[Told]:
        for event in measure_baseline(_specification(files, suites), options, Aims(**aims)):
            if isinstance(event, Progressed):
                yield event
                continue
            summary = f"{count(len(event.objectives), 'objective')} measured."
            verdict = "passed" if event.objectives else "inconclusive"
            yield "report", asdict(event) | {"verdict": verdict, "summary": summary}

    return told(work, options, supplies)


def _specification(files: Files, suites: list[str]) -> Specification:
    added = [(f"{number}.suite.yaml", text.encode()) for number, text in enumerate(suites, 1)]
    return read_additions(files, added)


def _objectives(levels: list[Plain]) -> list[Objective]:
    return [Objective(**each) for each in levels]


def _report(checked: Checked, mode: str, objectives: list[Objective]) -> Plain:
    """Nothing but `standings` depends on the objectives, which may be several subscribers'."""
    report = checked.report
    failed = [e for e in report.cases if e.level == "must" and getattr(e, mode) == "failed"]
    slow = [each.reason for each in failed if each.check in SLOW_CHECKS]
    failures = [
        {
            "case": f"{each.suite}: {each.name}",
            "reason": each.reason,
            "differences": [
                asdict(difference)
                for difference in each.differences
                if difference.soft or mode == "strong"
            ][:MOST_DIFFERENCES],
        }
        for each in failed[:MOST_FAILURES]
    ]
    return asdict(replace(report, calls=checked.calls, findings=[])) | {
        "findings": list(map(_finding, report.findings)),
        "signs": checked.signs | {"slowness": _pace(checked, slow)},
        "reasons": checked.reasons | {"slowness": slow[0] if slow else ""},
        "failures": failures,
        "standings": {
            key_of(objective): asdict(standing)
            for objective, standing in zip(objectives, checked.standings, strict=True)
        },
        "usage": asdict(checked.usage),
    }


def _pace(checked: Checked, slow: list[str]) -> str:
    return "unknown" if checked.signs["outage"] != "good" else "bad" if slow else "good"


def _finding(finding: Finding) -> Plain:
    return asdict(finding) | {"key": sha256(finding.key.encode(errors="replace")).hexdigest()}
