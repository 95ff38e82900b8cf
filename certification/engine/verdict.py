"""The one place where a run's verdict is worked out, with its reasons."""

from collections import defaultdict

from certification.engine.bindings.base import Outcome
from certification.engine.charge import Needs
from certification.engine.coverage import Item
from certification.engine.results import Basis, Doubt, Finding, Report, Verdict
from certification.engine.stage import Stage
from certification.engine.turns import outcome_of, steps_of
from registry.descriptions.protocol import Edge
from registry.descriptions.wording import count, series

MOST_LISTED_IDS = 50
CANNED = (
    "The endpoint answered every call with the same bytes, so nothing shows that it read them. "
    "Check its address, or supply 'inputs' that draw another answer."
)


def report(stage: Stage, seconds: float) -> Report:
    options = stage.options
    findings = [each.finding(options.params) for each in stage.findings.proven.values()]
    findings.sort(key=lambda each: (each.level != "must", len(each.steps), each.key))
    _rule_out_states(stage)
    items = list(stage.coverage.items.values())
    for item in items:
        if item.status == "missed":
            item.reason = _why_missed(stage, item)
    doubts = _doubts(stage, items)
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
        notes=_notes(stage, items),
        coverage=[item.result() for item in (*items, *stage.coverage.requirements())],
        timings=[each.timing(name) for name, each in sorted(stage.tallies.items()) if each.calls],
    )


def _rule_out_states(stage: Stage) -> None:
    items = stage.coverage.items
    for protocol in stage.specification.protocols:
        feasible = (e for e in protocol.edges if e in items and items[e].status != "infeasible")
        entered = {protocol.initial, *(edge.target for edge in feasible)}
        for state in set(protocol.states) - entered:
            if item := items.get(("state", protocol, state)):
                item.status, item.reason = "infeasible", "no feasible transition leads there"


def _verdict(findings: list[Finding], doubts: list[Doubt], items: list[Item]) -> Verdict:
    if any(each.level == "must" for each in findings):
        return "failed"
    tested = any(item.status == "covered" for item in items)
    return "passed" if tested and not doubts else "inconclusive"


def _basis(stage: Stage) -> Basis:
    strategies = stage.options.strategies
    if stage.planners and strategies != ("suite",):
        return "protocol"
    return "suite" if stage.specification.suites and "suite" in strategies else "interface"


def _summary(stage: Stage, verdict: Verdict, findings: list[Finding], doubts: list[Doubt]) -> str:
    if verdict == "failed":
        others = sum(each.level == "must" for each in findings) - 1
        return findings[0].message + (f" And {count(others, 'more finding')}." if others else "")
    if verdict == "inconclusive":
        return doubts[0].message if doubts else "There was nothing to test."
    return f"No fault was found in {count(stage.calls, 'call')}."


def _doubts(stage: Stage, items: list[Item]) -> list[Doubt]:
    doubts = list(stage.findings.doubts.values())
    for each in stage.findings.waiting_for(Needs.RECURRENCE):
        if each.charge.level == "must":
            message = f"{each.charge.message} It could not be replayed: {_why_stopped(stage)}."
            doubts.append(Doubt(message, each.operation, steps_of(each.turns)))
    # A suite says what the answers should be, and may well ask for the same one each time.
    has_succeeded = any(each.successes for each in stage.tallies.values())
    if stage.sameness.is_canned and has_succeeded and stage.options.strategies != ("suite",):
        doubts.insert(0, Doubt(CANNED, "", []))
    if not items:
        doubts.append(Doubt("The interface has no operation that can be called.", "", []))
    missed = [item for item in items if item.required and item.status == "missed"]
    # What a finding or a failing operation keeps from being tested is no news.
    explained = {
        each.operation for each in stage.findings.proven.values() if each.charge.level == "must"
    }
    has_failed = bool(explained)
    grouped: defaultdict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in missed:
        turns = stage.tallies[item.operation].last_setback
        if item.kind == "operation" and turns and item.operation not in explained:
            message = _sentence(f"{item.name} never succeeded: {item.reason}")
            doubts.append(Doubt(message, item.operation, steps_of(turns)))
        elif not (has_failed and item.operation in explained):
            grouped[item.kind, item.reason].append(item)
    if not stage.answers and stage.findings.doubts:
        return list(stage.findings.doubts.values())
    for (kind, reason), alike in grouped.items():
        names = series((item.name for item in alike), most=4)
        what = (
            f"The {kind} {names} was"
            if len(alike) == 1
            else f"{count(len(alike), kind)} ({names}) were"
        )
        doubts.append(
            Doubt(
                _sentence(f"{what} not tested: {reason}"),
                alike[0].operation if len(alike) == 1 else "",
                [],
            )
        )
    return doubts


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?")) else f"{text}."


def _why_missed(stage: Stage, item: Item) -> str:
    tally = stage.tallies[item.operation]
    if item.kind == "operation" and _cannot_succeed(stage, item.operation):
        return "no feasible transition of the protocol lets it succeed"
    if (
        item.kind == "operation"
        and tally.calls
        and not tally.last_setback
        and stage.options.strategies == ("suite",)
    ):
        return "no case has it succeed"
    if item.hopeless or not (tally.last_setback or stage.may_call):
        return item.reason.rstrip(".") or _why_stopped(stage)
    last = tally.last_setback[-1] if tally.last_setback else None
    if last and item.kind == "operation":
        said = outcome_of(last).rstrip(".")
        if last.answer is None or last.answer.outcome is not Outcome.REFUSAL:
            denied = last.response.status in (401, 403)
            advice = ". Check the credentials, or supply working values under 'inputs'"
            return f"its last call ended with {said}{advice * denied}"
        given = {path[0] for path in last.intent.unsaid}
        given |= {path[0] for path in stage.specification.inputs.get(item.operation, ())}
        offered = (
            last.intent.inputs
            if last.intent.inputs.keys() - given
            else last.intent.operation.request.fields
        )
        fields = series(name for name in offered if name not in given)
        advice = f". Supply working values for {fields} under 'inputs'" if fields else ""
        return f"it refused every call, the last with {said}{advice}"
    if item.reason or not stage.may_call:
        return item.reason or _why_stopped(stage)
    if last and last.answer and last.answer.outcome is Outcome.BARRIER:
        return f"{item.operation} was turned away with {outcome_of(last).rstrip('.')}"
    if not item.required and item.kind == "boundary":
        return "the budget left it out, or the answers never led there"
    return "the service's answers never led there"


def _cannot_succeed(stage: Stage, operation: str) -> bool:
    edges = [each for each in stage.coverage.items if isinstance(each, Edge)]
    own = [each for each in edges if each.transition.call == operation]
    items = (stage.coverage.items[each] for each in own if not each.transition.fault)
    return bool(own) and all(item.status == "infeasible" for item in items)


def _why_stopped(stage: Stage) -> str:
    if stage.halted:
        return stage.halted[0].lower() + stage.halted[1:].rstrip(".")
    return f"the limit of {count(stage.calls, 'call')} was reached"


def _notes(stage: Stage, items: list[Item]) -> list[str]:
    notes = list(stage.findings.notes)
    if "malicious" in stage.options.strategies and not stage.malicious:
        notes.append(
            "No malicious call was made, since the endpoint was not declared safe to test."
        )
    turns = [each.last_setback[-1] for each in stage.tallies.values() if each.last_setback]
    is_idle = not any(each.successes for each in stage.tallies.values())
    if is_idle and turns and all(turn.response.status in (404, 405) for turn in turns):
        notes.append("Nothing seems to be served at this endpoint. Check its address.")
    if unused := [name for name in stage.options.params if name not in stage.specification.params]:
        notes.append(f"The specification has no use for the parameter {series(unused)}.")
    if stage.halted and stage.halted not in stage.findings.doubts:
        notes.append(stage.halted)
    everything = stage.specification.interface.operations
    if others := [name for name in everything if name not in stage.operations]:
        notes.append(f"Not offered by the binding that was tested: {series(others)}.")
    for name, identifiers in sorted(stage.left_behind.items()):
        listed = series(identifiers, most=MOST_LISTED_IDS)
        notes.append(
            f"{name} created {count(len(identifiers), 'thing')} that could not be removed: {listed}."
        )
    return notes
