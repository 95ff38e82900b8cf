"""Scopes, with their fault, compensation, termination and event handlers."""

from contextlib import suppress
from functools import lru_cache

from certification.engine.processes.running.copying import copy
from certification.engine.processes.running.evaluating import seconds_of
from certification.engine.processes.running.faults import Fault, Halt, Terminated, standard
from certification.engine.processes.running.instance import Frame, Offer
from certification.engine.processes.running.kernel import Group, Signal, Task
from certification.engine.processes.running.messaging import due_of, first_of, store, take
from registry.descriptions.files.xml import local
from registry.descriptions.formats.bpel.data import Form, Variable
from registry.descriptions.formats.bpel.model import (
    Arm,
    Catch,
    Compensate,
    Scope,
    read_by,
    written_by,
)


async def scope(activity: Scope, outer: Frame, arrival: Offer | None = None) -> bool:
    """Whether it completed without a fault. An onEvent's message `arrival` brings the frame."""
    frame = arrival.frame if arrival else _frame_of(activity, outer)
    instance = frame.instance
    release = await _isolate(activity, frame) if activity.is_isolated else None
    instance.frames[frame] = None
    try:
        _initialise(activity, frame)
        is_success = await _guarded(activity, frame, arrival)
    except Halt as halt:
        _report_exit(halt, frame)
        raise
    finally:
        del instance.frames[frame]
        if release:
            instance.isolated.remove(release)
            release[1].set(None)
        for signal, status in frame.withheld or ():
            signal.set(status)
    gatherer = outer.nearest(lambda each: each.scope or each.handled)
    if is_success and gatherer and (activity.compensation or frame.completed):
        gatherer.completed.append(frame)
    return is_success


async def compensate(activity: Compensate, frame: Frame) -> None:
    handler = frame.nearest(lambda each: each.handled)
    if handler and handler.handled:
        await _compensate(handler.handled, activity.target)


def report_uncompensated(frame: Frame, cause: str) -> None:
    for each in frame.completed:
        if each.scope and each.scope.compensation:
            frame.instance.note("uncompensated", each.scope, cause)
        else:
            report_uncompensated(each, cause)


def _report_exit(halt: Halt, frame: Frame) -> None:
    if halt.outcome == "exited":
        report_uncompensated(frame, halt.activity)


def _frame_of(activity: Scope, outer: Frame) -> Frame:
    frame = outer.inner()
    frame.scope, frame.cells = activity, dict.fromkeys(activity.declared)
    return frame


def _initialise(activity: Scope, frame: Frame) -> None:
    try:
        for each in activity.initial:
            copy(frame, each, activity)
    except Fault as fault:
        raise standard("scopeInitializationFailure", str(fault)) from fault


@lru_cache(maxsize=256)
def _shared_by(activity: Scope) -> set[Variable]:
    return (read_by(activity) | written_by(activity)) - set(activity.declared)


async def _isolate(activity: Scope, frame: Frame) -> tuple[set[Variable], Signal[None]]:
    """Waits for links from outside first, since another isolated scope may be their source."""
    for link in (link for each in activity.body.walk() for link in each.targets):
        if link not in activity.leaving and frame[link]:
            await frame[link]
    held, shared = frame.instance.isolated, _shared_by(activity)
    is_nested = frame.nearest(lambda each: each.withheld is not None)
    while not is_nested and (rival := next((e for used, e in held if used & shared), None)):
        await rival
    frame.withheld = []
    held.append((shared, Signal()))
    return held[-1]


async def _guarded(activity: Scope, frame: Frame, arrival: Offer | None) -> bool:
    try:
        if arrival:
            take(arrival)
        await (_with_events(activity, frame) if activity.events else frame.perform(activity.body))
        _check_replies(frame)
    except Fault as fault:
        fault.activity = fault.activity or activity.id
        with frame.instance.kernel.shield():
            await _handle(activity, frame, fault)
        _check_replies(frame)
        return False
    except Terminated:
        with frame.instance.kernel.shield(), suppress(Fault):
            await _run_handler(activity, _handler_frame(frame), activity.termination)
        frame.abandon(activity)
        raise
    return True


def _check_replies(frame: Frame) -> None:
    for each in frame.instance.requests:
        if frame in (each.link, each.exchange):
            raise standard("missingReply", f"the request of {each.port.name} got no reply")


def _handler_frame(frame: Frame) -> Frame:
    handler = frame.inner()
    handler.handled = frame
    return handler


async def _run_handler(owner: Scope, handler: Frame, arm: Arm | None) -> None:
    """Each of the three handlers, where none is written, compensates the scopes inside."""
    assert handler.handled
    if arm is None:
        await _compensate(handler.handled)
        return
    try:
        await handler.follow(owner, arm)
    except Fault:
        await _compensate(handler)
        raise
    finally:
        if not handler.instance.outcome:
            report_uncompensated(handler.handled, owner.id)
        handler.handled.completed.clear()


async def _compensate(frame: Frame, target: str = "") -> None:
    for each in reversed(frame.completed.copy()):
        if each.scope and target in ("", each.scope.name) and each in frame.completed:
            frame.completed.remove(each)
            await _run_handler(each.scope, _handler_frame(each), each.scope.compensation)


async def _handle(activity: Scope, frame: Frame, fault: Fault) -> None:
    if (
        activity.exits_on_standard_fault
        and fault.is_standard
        and local(fault.name) != "joinFailure"
    ):
        halt = Halt("exited", f"it exits on the standard fault {fault}")
        halt.activity = fault.activity
        raise halt from fault
    catch, handler = catcher(activity.catches, fault), _handler_frame(frame)
    handler.fault = fault
    for each in (
        activity.body,
        *(other.activity for other in activity.catches if other is not catch),
    ):
        frame.abandon(each)
    if catch and catch.variable:
        handler.cells |= {catch.variable: None} if catch.declares else {}
        store(handler, catch.variable, fault.data)
    await _run_handler(activity, handler, catch)
    if catch is None:
        raise fault


def catcher(catches: list[Catch], fault: Fault) -> Catch | None:
    """In the standard's order: by name and type, by name, by type, and then catchAll."""
    ranked = []
    for each in catches:
        fit = _type_fit(each.variable.form, fault) if each.variable else 2
        if fit is not None and each.fault in ("", fault.name):
            ranked.append(((not each.fault, fit), each))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _type_fit(form: Form, fault: Fault) -> float | None:
    """0 for the data's own type, more for an element that its only part is or may stand for."""
    if fault.form is None:
        return None
    if form.key == fault.form.key:
        return 0
    if form.message or len(fault.data) != 1:
        return None
    tag, kind = next(iter(fault.data.values())).element.tag, form.parts[""]
    return 1 if tag == kind.element else 1.5 if tag in kind.substitutes else None


async def _with_events(activity: Scope, frame: Frame) -> None:
    """Handlers listen while the scope's activity runs. Those that have begun may then finish."""
    group = Group(frame.instance.kernel)
    listeners: list[Task] = []

    async def main() -> None:
        await frame.perform(activity.body)
        for each in listeners:
            each.terminate()

    for arm in activity.events:
        listen = _listen if arm.port else _time
        listeners.append(group.start(listen(activity, arm, frame, group)))
    group.start(main())
    await group.join()


async def _listen(owner: Scope, arm: Arm, frame: Frame, group: Group) -> None:
    await frame.instance.created
    handler = arm.activity
    while True:
        own = _frame_of(handler, frame) if isinstance(handler, Scope) else frame
        offer = await first_of(Offer(owner, own, Signal(), arm, arm.port))
        group.start(_on_event(owner, arm, frame, offer))


async def _on_event(owner: Scope, arm: Arm, frame: Frame, offer: Offer) -> None:
    if not isinstance(arm.activity, Scope):
        take(offer)
        await frame.follow(owner, arm)
        return
    frame.instance.note("branched", owner, arm.id)
    with frame.instance.performing(arm.activity):
        await scope(arm.activity, frame, offer)


async def _time(owner: Scope, arm: Arm, frame: Frame, group: Group) -> None:
    await frame.instance.created
    assert arm.timer
    due, interval = due_of(frame, arm.timer), arm.timer.interval
    seconds = seconds_of(frame, interval) if interval else 0
    if interval and seconds <= 0:
        raise standard("invalidExpressionValue", f"{interval.text} is no time to repeat after")
    while True:
        await first_of(Offer(owner, frame, Signal(), arm, due=due))
        group.start(frame.follow(owner, arm))
        if not interval:
            return
        due = max(due, frame.instance.around.now) + seconds
