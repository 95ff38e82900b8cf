"""Replays what is held against the service: to confirm it, and to tell it in fewer calls."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic

from certification.engine.bindings.base import Outcome
from certification.engine.conversations.endings import Over
from certification.engine.conversations.replay import Script, replay, script_of
from certification.engine.conversations.turns import Intent
from certification.engine.judging.charge import Needs
from certification.engine.judging.findings import Suspicion
from certification.engine.judging.shrinking import Shrinker
from certification.engine.pacing.scheduler import slept_until
from certification.engine.proxy import dealings
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import Manner
from certification.engine.strategies.suite import cues_of

ALONE = ("hang", "drop", "slow", dealings.CHECK)  # our own other calls may be their cause
RECURRENCES = {"hang": 1, "drop": 1}
OTHER_RECURRENCES = 2
SPARE_REPLAYS = 3  # for those that decide nothing, as when a call lands on a deadline
SOONER = 0.8  # how much a wait is cut after a replay that came too near the deadline
REPLAYS_OF_THE_FICKLE = 4
MOST_SHRUNK = 24
LEAST_SILENCE, MOST_SILENCE = 0.3, 10

Examine = Callable[[Suspicion, Errand], Awaitable[None]]


def settle_refusals(stage: Stage) -> None:
    """A refusal counts once the operation has shown that generated values can satisfy it."""
    for suspicion in stage.findings.waiting_for(Needs.A_SUCCESS):
        if stage.tallies[suspicion.operation].successes:
            stage.findings.prove(suspicion)


def is_urgent(stage: Stage) -> bool:
    """Each further hang would cost a whole time-out, and a shared state may soon be lost."""
    if not stage.findings.unproven:
        return False
    waiting = stage.findings.waiting_for(Needs.RECURRENCE)
    return any(each.charge.check == "hang" or not stage.side_by_side for each in waiting)


def confirmations(stage: Stage, alone: bool) -> Iterator[Task]:
    for suspicion in stage.findings.waiting_for(Needs.RECURRENCE):
        if (suspicion.charge.check in ALONE) == alone:
            yield _task(stage, "Confirming a finding", _confirm, suspicion)


def shrinkings(stage: Stage) -> Iterator[Task]:
    found = [each for each in stage.findings.proven.values() if not (each.examined or each.case)]
    found = [each for each in found if each.charge.check not in ("hang", "slow")]
    found.sort(key=lambda each: (each.charge.level != "must", len(each.turns), each.key))
    for suspicion in found[:MOST_SHRUNK]:
        yield _task(stage, "Shortening the findings", _shrink, suspicion)


def _task(stage: Stage, activity: str, script: Examine, suspicion: Suspicion) -> Task:
    manner = Manner(stage.random(activity, suspicion.key), patience=stage.patience)
    return Task(activity, partial(script, suspicion), manner, is_repeatable=True)


def _script(stage: Stage, suspicion: Suspicion) -> Script:
    return script_of(suspicion.turns, any(each.tracker.is_timed for each in stage.planners))


async def _again(errand: Errand, suspicion: Suspicion, script: Script) -> Suspicion | None:
    kept: list[Suspicion] = []
    errand.purse.kept = kept
    with suppress(Over):
        if suspicion.case:
            await errand.play_case(suspicion.case, cues_of(errand.stage, suspicion.case))
        else:
            await replay(await errand.begin(), script)
    return next((each for each in kept if each.key == suspicion.key), None)


async def _confirm(suspicion: Suspicion, errand: Errand) -> None:
    stage, check = errand.stage, suspicion.charge.check
    script = _script(stage, suspicion)
    if check == "deadline" and await _needs_no_wait(errand, suspicion, script):
        del stage.findings.unproven[suspicion.key]
        return
    if check == dealings.CHECK and await _comes_unasked(stage, suspicion):
        del stage.findings.unproven[suspicion.key]
        return
    wanted = RECURRENCES.get(check, OTHER_RECURRENCES)
    for _ in range(wanted + SPARE_REPLAYS):
        wanted -= await _again(errand, suspicion, script) is not None
        if not wanted or (errand.went_well and not errand.purse.kept):
            break
        if not errand.purse.kept and suspicion.charge.detail.endswith("early"):
            script = [each if isinstance(each, Intent) else each * SOONER for each in script]
    if wanted:
        _dismiss(stage, suspicion)
        return
    stage.findings.prove(suspicion)
    if check == "hang":
        stage.halt("The run stopped early, since each call that hangs costs a whole time-out.")


async def _comes_unasked(stage: Stage, suspicion: Suspicion) -> bool:
    """Stays silent for a while. A breach that comes all the same is a background job's."""
    assert stage.watch
    seconds = 3 * suspicion.turns[-1].response.seconds
    await slept_until(monotonic() + min(max(seconds, LEAST_SILENCE), MOST_SILENCE))
    return suspicion.charge.detail in stage.watch.background


async def _needs_no_wait(errand: Errand, suspicion: Suspicion, script: Script) -> bool:
    """If the same calls go wrong with no wait between them, that is the finding."""
    await _again(errand, suspicion, [each for each in script if isinstance(each, Intent)])
    for each in errand.purse.kept or ():
        if len(each.turns) == len(suspicion.turns) and each.charge.needs is not Needs.RECURRENCE:
            errand.stage.findings.suspect(each)
            settle_refusals(errand.stage)
            return True
    return False


def _dismiss(stage: Stage, suspicion: Suspicion) -> None:
    """What our own haste may have caused is forgiven once; from then on the run goes gently."""
    findings, check = stage.findings, suspicion.charge.check
    del findings.unproven[suspicion.key]
    story = f"{suspicion.charge.message} It did not happen again when the calls were replayed"
    reused = suspicion.turns[-1].response.reused
    crowded = stage.side_by_side and stage.lanes > 1
    ours = {"drop": reused, "hang": crowded and not reused, "slow": crowded}.get(check, False)
    if check == dealings.CHECK:
        findings.note(f"{story}, so it cannot be tied to a case.")
    elif ours:
        stage.wants_gentleness = True
        findings.note(
            f"{story} alone, so the run went on with one call and one connection at a time."
        )
    else:
        findings.doubt(f"{story}.", suspicion.operation, suspicion.turns)


async def _shrink(suspicion: Suspicion, errand: Errand) -> None:
    stage, best = errand.stage, suspicion

    async def fails(script: Script) -> bool:
        nonlocal best
        if found := await _again(errand, suspicion, script):
            best = found
        return found is not None

    script, remark = _script(stage, suspicion), ""
    try:
        if await fails(script):
            await Shrinker(stage, script, fails).shrink()
            remark = _blame_refusal(best)
        elif suspicion.charge.needs is not Needs.RECURRENCE:
            times = sum([await fails(script) for _ in range(REPLAYS_OF_THE_FICKLE)])
            remark = (
                f" It happens only sometimes: in {times} of {REPLAYS_OF_THE_FICKLE + 1} replays."
            )
    finally:
        best.charge, best.examined = (
            replace(best.charge, message=best.charge.message + remark),
            True,
        )
        stage.findings.restate(best)


def _blame_refusal(suspicion: Suspicion) -> str:
    """A refused call that the shortest story cannot do without must have changed something."""
    *before, _ = suspicion.turns
    last = before[-1] if before else None
    if last and last.answer and last.answer.outcome is Outcome.REFUSAL and len(before) < 8:
        return f" It follows a refused {last.intent.operation.name}, which must change nothing."
    return ""
