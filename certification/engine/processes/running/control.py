"""Performs an activity: its links, and the structured activities."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from certification.engine.processes.running import messaging, scopes
from certification.engine.processes.running.copying import assign
from certification.engine.processes.running.evaluating import count_of, holds
from certification.engine.processes.running.faults import Fault, Halt, standard
from certification.engine.processes.running.instance import Frame
from certification.engine.processes.running.kernel import Group, Signal, Turn, Work
from certification.engine.processes.running.trees import Datum, holding
from registry.descriptions.formats.bpel import model
from registry.descriptions.formats.bpel.data import Expression
from registry.descriptions.formats.bpel.model import Activity, ForEach

MOST_PARALLEL = 10_000


async def perform(activity: Activity, frame: Frame) -> None:
    if await _is_joined(activity, frame):
        with frame.instance.performing(activity):
            await PERFORMERS[activity.kind](activity, frame)
            _set_links(activity, frame)
    elif activity.suppresses_join_failure:
        frame.instance.note("skipped", activity)
    else:
        fault = standard("joinFailure", f"the join condition of {activity.id} is false")
        fault.activity = activity.id
        frame.instance.note("faulted", activity, str(fault))
        raise fault
    frame.abandon(activity)


async def _is_joined(activity: Activity, frame: Frame) -> bool:
    statuses = [await frame[link] for link in activity.targets]
    return holds(frame, activity.join) if activity.join else any(statuses) or not statuses


def _set_links(activity: Activity, frame: Frame) -> None:
    for link, condition in activity.sources.items():
        leads = activity.transition(link, False), activity.transition(link, True)
        status = condition is None or _test(frame, condition, leads)
        if condition:
            frame.instance.note("branched", activity, leads[status])
        frame.settle(link, status)


def _test(frame: Frame, condition: Expression, leads: tuple[str, str]) -> bool:
    outcome = holds(frame, condition)
    frame.instance.around.watcher.tested(frame, condition, outcome, leads)
    return outcome


async def _sequence(activity: model.Sequence, frame: Frame) -> None:
    for member in activity.members:
        await frame.perform(member)


async def _flow(activity: model.Flow, outer: Frame) -> None:
    frame, group = outer.inner(), Group(outer.instance.kernel)
    frame.cells = {link: Signal() for link in activity.links}
    for member in activity.members:
        group.start(frame.perform(member))
    await group.join()


async def _if(activity: model.Choice, frame: Frame) -> None:
    arms = activity.options
    chosen = arms[-1]
    for arm, following in pairwise(arms):
        if arm.condition and _test(frame, arm.condition, (following.id, arm.id)):
            chosen = arm
            break
    for arm in arms:
        frame.abandon(None if arm is chosen else arm.activity)
    await frame.follow(activity, chosen)


async def _while(activity: model.While, frame: Frame) -> None:
    is_until = activity.kind == "repeatUntil"
    leads = activity.leave.id, activity.again.id
    if is_until:
        await frame.perform(activity.body)
    while _test(frame, activity.condition, (leads[is_until], leads[not is_until])) != is_until:
        await frame.follow(activity, activity.again)
        await frame.perform(activity.body)
        await Turn()
    await frame.follow(activity, activity.leave)


async def _for_each(activity: ForEach, frame: Frame) -> None:
    watcher = frame.instance.around.watcher
    try:
        counters = range(count_of(frame, activity.first), count_of(frame, activity.last) + 1)
    except Fault:
        watcher.counted(frame, activity, is_valid=False)
        raise
    goes_on = watcher.counted(frame, activity, is_valid=True)
    needed = count_of(frame, activity.enough) if activity.enough else None
    if needed is not None:
        watcher.required(frame, activity, is_possible=needed <= len(counters))
    if needed is not None and needed > len(counters):
        raise standard("invalidBranchCondition", f"{needed} of {len(counters)} rounds cannot end")
    rounds = _Rounds(activity, frame, len(counters), needed, Group(frame.instance.kernel))
    if activity.is_parallel and len(counters) > MOST_PARALLEL:
        raise Halt("overran", f"it has more than {MOST_PARALLEL:,} rounds at once")
    for counter in counters:
        if rounds.needed == 0:
            break
        goes_on(True)
        if activity.is_parallel:
            rounds.group.start(rounds.make(counter))
        else:
            await rounds.make(counter)
    else:
        goes_on(False)
    await rounds.group.join()
    await frame.follow(activity, activity.leave)


@dataclass
class _Rounds:
    loop: ForEach
    frame: Frame
    left: int
    needed: int | None
    group: Group

    async def make(self, counter: int) -> None:
        loop, frame = self.loop, self.frame.inner()
        frame.cells[loop.counter] = {"": Datum(holding("counter", str(counter)))}
        frame.cells |= {model.DEFAULT_EXCHANGE: None} if loop.is_parallel else {}
        await frame.follow(loop, loop.again)
        assert isinstance(loop.body, model.Scope)
        with frame.instance.performing(loop.body):
            is_success = await scopes.scope(loop.body, frame)
        self.left -= 1
        if self.needed:
            self.needed -= is_success or not loop.counts_only_successes
            if self.needed > self.left:
                raise standard("completionConditionFailure", "too few rounds can still succeed")
            if not self.needed:
                self.group.terminate()


async def _throw(activity: model.Throw, frame: Frame) -> None:
    if variable := activity.variable:
        raise Fault(activity.fault, "", variable.form, frame.message(variable))
    raise Fault(activity.fault)


async def _rethrow(_activity: Activity, frame: Frame) -> None:
    handler = frame.nearest(lambda each: each.fault)
    assert handler
    assert handler.fault
    raise handler.fault


async def _exit(activity: Activity, _frame: Frame) -> None:
    raise Halt("exited", f"it reached {activity.id}")


async def _empty(activity: Activity, frame: Frame) -> None:
    if isinstance(activity, model.Extension):
        frame.instance.note("extension", activity, activity.what)


PERFORMERS: dict[str, Callable[[Any, Frame], Work]] = {
    "receive": messaging.receive,
    "reply": messaging.reply,
    "invoke": messaging.invoke,
    "wait": messaging.wait,
    "pick": messaging.pick,
    "sequence": _sequence,
    "flow": _flow,
    "if": _if,
    "forEach": _for_each,
    "throw": _throw,
    "rethrow": _rethrow,
    "exit": _exit,
    **dict.fromkeys(("assign", "validate"), assign),
    **dict.fromkeys(("while", "repeatUntil"), _while),
    **dict.fromkeys(("scope", "process"), scopes.scope),
    **dict.fromkeys(("compensate", "compensateScope"), scopes.compensate),
    **dict.fromkeys(("empty", "extensionActivity"), _empty),
}
