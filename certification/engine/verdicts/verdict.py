"""The one place where a run's verdict is worked out."""

from certification.engine.results import Basis, Doubt, Finding, Report, Verdict
from certification.engine.running.stage import Stage
from certification.engine.verdicts.coverage import Item
from certification.engine.verdicts.doubts import doubts_of, explain_misses
from certification.engine.verdicts.notes import notes_of
from certification.engine.verdicts.outcomes import case_results
from registry.descriptions.wording import count


def report(stage: Stage, seconds: float) -> Report:
    options = stage.options
    findings = [each.finding(options.params) for each in stage.findings.proven.values()]
    findings.sort(key=lambda each: (each.level != "must", len(each.steps), each.key))
    explain_misses(stage)
    items, doubts = list(stage.coverage.items.values()), doubts_of(stage)
    verdict = _verdict(findings, doubts, items)
    return Report(
        verdict=verdict,
        summary=_summary(stage, verdict, findings, doubts),
        basis=_basis(stage),
        endpoint=options.endpoint,
        seed=options.seed,
        strategies=[s for s in options.strategies if s != "malicious" or stage.malicious],
        calls=stage.calls,
        seconds=round(seconds, 3),
        findings=findings,
        doubts=doubts,
        notes=list(notes_of(stage)),
        coverage=[item.result() for item in (*items, *stage.coverage.requirements())],
        timings=[each.timing(name) for name, each in sorted(stage.tallies.items()) if each.calls],
        cases=case_results(stage),
    )


def _verdict(findings: list[Finding], doubts: list[Doubt], items: list[Item]) -> Verdict:
    if any(each.level == "must" for each in findings):
        return "failed"
    tested = any(item.status == "covered" for item in items)
    return "passed" if tested and not doubts else "inconclusive"


def _basis(stage: Stage) -> Basis:
    if stage.planners and stage.generates:
        return "protocol"
    has_suites = stage.specification.suites and "suite" in stage.options.strategies
    return "suite" if has_suites else "interface"


def _summary(stage: Stage, verdict: Verdict, findings: list[Finding], doubts: list[Doubt]) -> str:
    if verdict == "failed":
        others = sum(each.level == "must" for each in findings) - 1
        return findings[0].message + (f" And {count(others, 'more finding')}." if others else "")
    if verdict == "inconclusive":
        return doubts[0].message if doubts else "There was nothing to test."
    return f"No fault was found in {count(stage.calls, 'call')}."
