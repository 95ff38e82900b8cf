"""What a run could not verify, and why."""

from collections import defaultdict
from collections.abc import Iterator

from certification.engine.bindings.base import Outcome
from certification.engine.conversations.turns import Turn, outcome_of, steps_of
from certification.engine.judging.charge import Needs
from certification.engine.judging.presence import NOTHING_SERVED
from certification.engine.pacing.timers import has_room
from certification.engine.results import Doubt
from certification.engine.running.stage import Stage
from certification.engine.verdicts.coverage import Item
from registry.descriptions.model.protocol import Edge
from registry.descriptions.wording import count, series

CANNED = (
    "The endpoint answered every call with the same bytes, so nothing shows that it read them. "
    "Check its address, or supply 'inputs' that draw another answer."
)
TOO_SLOW = (
    "The limit on calls keeps them {:.2f} s apart, so none can surely come before the protocol's "
    "deadline of {:g} s. Allow more calls a second."
)


def explain_misses(stage: Stage) -> None:
    """Gives each item that was not covered its reason."""
    items = stage.coverage.items
    for protocol in stage.specification.protocols:
        feasible = (e for e in protocol.edges if e in items and items[e].status != "infeasible")
        entered = {protocol.initial, *(edge.target for edge in feasible)}
        for state in set(protocol.states) - entered:
            if item := items.get(("state", protocol, state)):
                item.status, item.reason = "infeasible", "no feasible transition leads there"
    for item in items.values():
        if item.status == "missed":
            item.reason = _why_missed(stage, item).rstrip(".")
    for case, suspicions in stage.findings.by_case.items():
        is_proven = not stage.findings.proven.keys().isdisjoint(suspicions)
        if (
            is_proven
            and (item := items.get(case))
            and item.status == "missed"
            and not item.hopeless
        ):
            item.reason = "it ended at a finding"
    for each in stage.findings.withheld.values():
        if each.charge.check != "practice" and (item := items.get(each.case)):
            item.status, item.reason = "missed", "nothing seems to be served at the endpoint"


def doubts_of(stage: Stage) -> list[Doubt]:
    presence = stage.findings.presence
    if not presence.is_in_doubt:
        return _doubts(stage)
    turn = next(iter(presence.misses.values()))
    remark = "but a web page" if outcome_of(turn) == "ok" else ""
    absence = Doubt(why_absent(stage), "", steps_of([turn], remark))
    return [absence, *(_doubts(stage) if presence.may_lack_values else ())]


def why_absent(stage: Stage) -> str:
    presence, base = stage.findings.presence, stage.binding.missing_base_path
    statuses = sorted({each.response.status for each in presence.misses.values()})
    answers = dict.fromkeys("a web page" if each < 300 else f"status {each}" for each in statuses)
    return (
        f"{NOTHING_SERVED}: it answered with "
        f"{' or '.join(answers)}, and no call succeeded. Check its address"
        + (f", which lacks the document's base path, {base}." if base else ".")
        + " If that is right, supply working values." * presence.may_lack_values
    )


def _doubts(stage: Stage) -> list[Doubt]:
    doubts = list(stage.findings.doubts.values())
    if doubts and not stage.answers:
        return doubts
    # A suite says what the answers should be, and may well ask for the same one each time.
    if stage.sameness.is_canned and stage.has_succeeded and stage.generates:
        doubts.insert(0, Doubt(CANNED, "", []))
    if stage.generates and stage.timers and not has_room(stage.gate.deadline, stage.gate.spacing):
        doubts.append(Doubt(TOO_SLOW.format(stage.gate.spacing, stage.gate.deadline), "", []))
    if not stage.coverage.items:
        doubts.append(Doubt("The interface has no operation that can be called.", "", []))
    for each in stage.findings.waiting_for(Needs.RECURRENCE):
        if each.charge.level == "must":
            message = f"{each.charge.message} It could not be replayed: {_why_stopped(stage)}."
            doubts.append(Doubt(message, each.operation, steps_of(each.turns)))
    return [*doubts, *_untested(stage)]


def _untested(stage: Stage) -> Iterator[Doubt]:
    # That an operation with a finding was not wholly tested is no news.
    failed = {each.operation for each in stage.findings.musts}
    grouped: defaultdict[tuple[str, str], list[Item]] = defaultdict(list)
    for item in stage.coverage.items.values():
        if item.required and item.status == "missed" and item.operation not in failed:
            if item.kind == "operation" and (turns := stage.tallies[item.name].last_setback):
                message = _sentence(f"{item.name} never succeeded: {item.reason}")
                yield Doubt(message, item.name, steps_of(turns))
            else:
                grouped[item.kind, item.reason].append(item)
    for (kind, reason), (first, *others) in grouped.items():
        what = f"The {kind} {first.name} was"
        if others:
            names = series((item.name for item in (first, *others)), most=4)
            what = f"{count(len(others) + 1, kind)} ({names}) were"
            reason = reason.replace("it ", "each ", 1) if reason.startswith("it ") else reason
        yield Doubt(
            _sentence(f"{what} not tested: {reason}"), "" if others else first.operation, []
        )


def _sentence(text: str) -> str:
    return text if text.endswith("?") else f"{text}."


def _why_missed(stage: Stage, item: Item) -> str:
    tally = stage.tallies[item.operation]
    last = tally.last_setback[-1] if tally.last_setback else None
    if item.kind == "operation" and not item.hopeless:
        if _cannot_succeed(stage, item.name):
            return "no feasible transition of the protocol lets it succeed"
        if last and not stage.cut_by_limit:
            return _why_it_never_succeeded(stage, last)
        if tally.calls and not (stage.generates or stage.cut_by_limit):
            return "no case has it succeed"
    if item.reason or not stage.may_call:
        return item.reason or _why_stopped(stage)
    if stage.cut_by_limit:
        return stage.cut_by_limit
    if last and last.answer and last.answer.outcome is Outcome.BARRIER:
        return f"{item.operation} was turned away with {outcome_of(last)}"
    if item.kind == "boundary":
        return "the budget left it out, or the answers never led there"
    return "the service's answers never led there"


def _why_it_never_succeeded(stage: Stage, last: Turn) -> str:
    intent, said = last.intent, outcome_of(last)
    if last.answer is None or last.answer.outcome is not Outcome.REFUSAL:
        advice = ". Check the credentials, or supply working values under 'inputs'"
        return f"its last call ended with {said}{advice * (last.response.status in (401, 403))}"
    supplied = stage.specification.inputs.get(intent.operation.name, ())
    given = {path[0] for path in (*intent.unsaid, *supplied)}
    offered = intent.inputs if intent.inputs.keys() - given else intent.operation.request.fields
    fields = series(name for name in offered if name not in given)
    advice = f". Supply working values for {fields} under 'inputs'" if fields else ""
    return f"it refused every call, the last with {said}{advice}"


def _cannot_succeed(stage: Stage, operation: str) -> bool:
    items = stage.coverage.items
    own = [e for e in items if isinstance(e, Edge) and e.transition.call == operation]
    return bool(own) and all(e.transition.fault or items[e].status == "infeasible" for e in own)


def _why_stopped(stage: Stage) -> str:
    if stage.halted:
        return stage.halted[0].lower() + stage.halted[1:].rstrip(".")
    if stage.may_call and stage.cut_by_limit:
        return stage.cut_by_limit
    return f"the limit of {count(stage.calls, 'call')} was reached"
