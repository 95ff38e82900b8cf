"""Calls on both sides of each deadline, by each way into its state and with calls in between."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf
from time import monotonic

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over
from certification.engine.conversations.tracker import MARGIN, clock_marks
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import PAST
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import Planner, Route
from certification.engine.strategies import probes
from certification.engine.strategies.routes import calls_for, proven_edges, spare_manner
from certification.engine.strategies.transitions import take
from registry.descriptions.expressions.nodes import Node, all_of, conjuncts
from registry.descriptions.model.protocol import Edge

PATIENCE = 60.0
LEAD = 0.06  # how much sooner than need be a call leaves that must beat a deadline
MIDWAY = 0.6
TRIES = 3
MOST_STAYING = 6
MOST_REFUSED = 4

# Takes over once the route's goal can be met, and says whether its calls came in time.
Script = Callable[[Driver, Planner, Goal], Awaitable[bool]]


def timed(stage: Stage) -> Iterator[Task]:
    for planner in stage.planners:
        protocol, edges = planner.protocol, proven_edges(stage, planner)
        for deadline in (e for e in edges if 0 < (e.transition.after or 0) <= PATIENCE):
            for entry in (e for e in edges if e.target == deadline.source and e.transition.to):
                for test in (_just_before, _just_after):
                    script = partial(_entering, entry, partial(test, deadline))
                    yield from _task(stage, planner, goal_of(protocol, entry), script)
            for between in _meanwhile(stage, planner, deadline.source):
                yield from _task(stage, planner, between, partial(_across_deadline, deadline))
        for guarded in (each for each in edges if "clocks" in each.transition.pre.roots):
            goal = goal_of(protocol, guarded)
            untimed = (each for each in conjuncts(goal.condition) if "clocks" not in each.roots)
            goal = replace(goal, condition=all_of(*untimed), wishes=())
            for between in _meanwhile(stage, planner, guarded.source):
                yield from _task(stage, planner, goal, partial(_across_mark, guarded, between))


def _meanwhile(stage: Stage, planner: Planner, state: str) -> list[Goal]:
    """Calls that stay in the state, each of which may wrongly restart a time, or fail to."""
    protocol = planner.protocol
    staying = [e for e in protocol.edges_from(state) if e.target == state and e.transition.call]
    names = protocol.operations if stage.malicious else ()
    refused = [goal for name in names for goal in probes.illegal_goals(planner, state, name)[-1:]]

    def is_far_from_the_timer(goal: Goal) -> bool:
        named = protocol.operations[goal.operation or ""]
        return not any(each.to == state or state in each.sources or each.reset for each in named)

    refused.sort(key=is_far_from_the_timer)
    return [*(goal_of(protocol, edge) for edge in staying[:MOST_STAYING]), *refused[:MOST_REFUSED]]


def _task(stage: Stage, planner: Planner, goal: Goal, script: Script) -> Iterator[Task]:
    manner = spare_manner(stage, "deadline", goal.state, goal.operation, patience=PATIENCE)
    if manner.patience and (route := planner.opening(goal, manner)):
        work = partial(_perform, planner, route, script)
        yield Task("Testing deadlines", work, manner, calls_for(route) + TRIES * len(route.moves))


async def _perform(planner: Planner, route: Route, script: Script, errand: Errand) -> None:
    """On a busy machine a call may miss its moment, and then the test is made again."""
    for _ in range(TRIES):
        driver = await errand.begin()
        with suppress(Over):
            goal = await driver.arrive(planner, route)
            if goal and await script(driver, planner, goal):
                return
        if driver.dialogue.is_over and not driver.dialogue.was_unsure:
            return


async def _entering(
    entry: Edge,
    test: Callable[[Driver, Planner], Awaitable[bool]],
    driver: Driver,
    planner: Planner,
    goal: Goal,
) -> bool:
    has_entered = await take(driver, planner, entry, goal) and driver.state(planner) == entry.target
    return has_entered and await test(driver, planner)


async def _just_before(deadline: Edge, driver: Driver, planner: Planner) -> bool:
    due = driver.dialogue.positions[planner].entered.later(deadline.transition.after or 0)
    await driver.dialogue.wait_until(due.earliest - MARGIN - driver.stage.slack - LEAD)
    return await _locate(deadline, driver, planner)


async def _just_after(deadline: Edge, driver: Driver, planner: Planner) -> bool:
    due = driver.dialogue.positions[planner].entered.later(deadline.transition.after or 0)
    await driver.dialogue.wait_until(due.latest + PAST)
    await _locate(deadline, driver, planner)
    return True


async def _across_deadline(deadline: Edge, driver: Driver, planner: Planner, between: Goal) -> bool:
    start, after = driver.dialogue.positions[planner].entered.latest, deadline.transition.after or 0
    if not await _call_midway(driver, planner, between, start + after * MIDWAY):
        return False
    if_restarted = driver.dialogue.turns[-1].response.sent + after
    await driver.dialogue.wait_until(start + after + PAST)
    is_in_time = monotonic() + driver.stage.slack < if_restarted
    await _locate(deadline, driver, planner)
    return is_in_time


async def _across_mark(
    guarded: Edge, between: Goal, driver: Driver, planner: Planner, goal: Goal
) -> bool:
    """A call midway must reset a clock exactly where the protocol says so."""
    pre = guarded.transition.pre
    start, mark = _clock_start(driver, planner, pre), _first_mark(driver, planner, pre)
    if mark <= driver.manner.patience:
        await _call_midway(driver, planner, between, start + mark * MIDWAY)
        await driver.dialogue.wait_until(start + mark + PAST)
        last = goal if driver.stage.malicious else replace(goal, condition=pre)
        if not await driver.make(planner, last):
            await probes.observe(driver, planner)
    return True


async def _call_midway(driver: Driver, planner: Planner, goal: Goal, moment: float) -> bool:
    """Sooner where the call's own guard would have run out by then."""
    if "clocks" in goal.condition.roots:
        start = _clock_start(driver, planner, goal.condition)
        limit = start + _first_mark(driver, planner, goal.condition)
        moment = min(moment, limit - MARGIN - driver.stage.slack - LEAD)
    await driver.dialogue.wait_until(moment)
    return await driver.make(planner, goal) is not None


async def _locate(deadline: Edge, driver: Driver, planner: Planner) -> bool:
    """Checks on which side of the deadline the service is. True if that should be before it."""
    await driver.dialogue.settle()
    is_before = driver.state(planner) == deadline.source
    await probes.tell_apart(driver, planner, deadline.target if is_before else deadline.source)
    await probes.observe(driver, planner)
    return is_before


def _clock_start(driver: Driver, planner: Planner, condition: Node) -> float:
    clock = next(each for each in condition.references if each.root == "clocks")
    return driver.dialogue.positions[planner].resets[str(clock.path[0])].latest


def _first_mark(driver: Driver, planner: Planner, condition: Node) -> float:
    scope = planner.tracker.scope(driver.dialogue.positions[planner], 0)
    return min(clock_marks(condition, scope), default=inf)
