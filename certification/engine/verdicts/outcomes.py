"""How each case of the suites fared, under the strong check and under the soft one."""

from collections.abc import Iterable

from certification.engine.checks.catalogue import is_mere_advice
from certification.engine.judging.charge import Needs
from certification.engine.judging.findings import Suspicion
from certification.engine.results import CaseOutcome, CaseResult
from certification.engine.running.stage import Stage
from certification.engine.verdicts.coverage import Item
from registry.descriptions.model.suite import Case

STRONG_ONLY = "answer"  # the check that a field outside the chosen ones fails


def case_results(stage: Stage) -> list[CaseResult]:
    items = stage.coverage.items
    return [
        _result(stage, suite.name, case, items[case])
        for suite in stage.specification.suites
        for case in suite.cases
        if case in items
    ]


def _result(stage: Stage, suite: str, case: Case, item: Item) -> CaseResult:
    findings = stage.findings
    held = [
        each
        for key, each in findings.by_case.get(case, {}).items()
        if not is_mere_advice(each.charge)
        if each.charge.needs is Needs.NOTHING or key in findings.proven
    ]
    under_soft = [each for each in held if each.charge.check != STRONG_ONLY]
    in_force = held if stage.options.mode == "strong" else under_soft
    unplayed = "" if item.status == "covered" else item.reason
    return CaseResult(
        suite=suite,
        name=case.name,
        level=case.level,
        strong=_outcome(held, item),
        soft=_outcome(under_soft, item),
        check=in_force[0].charge.check if in_force else "",
        reason=in_force[0].charge.message if in_force else unplayed,
        differences=list(dict.fromkeys(d for each in held for d in each.charge.differences)),
        seconds=item.seconds,
    )


def _outcome(held: Iterable[Suspicion], item: Item) -> CaseOutcome:
    if any(held):
        return "failed"
    return "passed" if item.status == "covered" else "inconclusive"
