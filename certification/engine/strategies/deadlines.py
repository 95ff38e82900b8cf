"""Calls on both sides of each deadline, however the state was entered and whatever came between."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from certification.engine.driver import Driver
from certification.engine.errand import Errand, Task
from certification.engine.solving.composer import PAST
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import Planner, Route
from certification.engine.stage import Stage
from certification.engine.strategies import probes
from certification.engine.strategies.routes import proven_edges, spare_manner
from certification.engine.strategies.transitions import take
from certification.engine.tracker import MARGIN, clock_marks
from registry.descriptions.expressions.nodes import Scope, all_of, conjuncts
from registry.descriptions.protocol import Edge

PATIENCE = 60.0
LEAD = 0.08  # how much sooner than need be a call leaves that must beat a deadline
MIDWAY = 0.6
MOST_MEANWHILE = 6

Script = Callable[[Driver, Planner], Awaitable[None]]


def timed(stage: Stage) -> Iterator[Task]:
    for planner in stage.planners:
        edges = proven_edges(stage, planner)
        for deadline in (each for each in edges if each.transition.after):
            ways_in = [e for e in edges if e.target == deadline.source and e.transition.to]
            for entry in ways_in:
                yield from _task(stage, planner, entry, partial(_just_before, deadline))
                yield from _task(stage, planner, entry, partial(_just_after, deadline, None))
            for goal in _meanwhile(stage, planner, deadline.source) if ways_in else ():
                yield from _task(stage, planner, ways_in[0], partial(_just_after, deadline, goal))
        for guarded in (each for each in edges if "clocks" in each.transition.pre.roots):
            yield from _clock_tasks(stage, planner, guarded)


def _meanwhile(stage: Stage, planner: Planner, state: str) -> list[Goal]:
    """Calls that stay in the state, each of which may wrongly restart its time, or fail to."""
    protocol = planner.protocol
    staying = [e for e in protocol.edges_from(state) if e.target == state and e.transition.call]
    goals = [goal_of(protocol, edge) for edge in staying[:MOST_MEANWHILE]]
    refused = (
        g for name in protocol.operations for g in probes.illegal_goals(planner, state, name)[-1:]
    )
    return goals + (list(refused)[:2] if stage.malicious else [])


def _task(stage: Stage, planner: Planner, entry: Edge, script: Script) -> Iterator[Task]:
    manner = spare_manner(stage, "deadline", str(entry), patience=PATIENCE)
    if planner.can_take(entry, manner.patience) and (
        route := planner.opening(goal_of(planner.protocol, entry), manner)
    ):
        yield Task("Testing deadlines", partial(_entered, planner, entry, route, script), manner)


async def _entered(
    planner: Planner, entry: Edge, route: Route, script: Script, errand: Errand
) -> None:
    driver, goal = await errand.reach(planner, route)
    if await take(driver, planner, entry, goal):
        await script(driver, planner)


async def _just_before(deadline: Edge, driver: Driver, planner: Planner) -> None:
    position, after = driver.dialogue.positions[planner], deadline.transition.after or 0
    if position.state == deadline.source and after <= driver.manner.patience:
        last_chance = position.entered.earliest + after - MARGIN - driver.stage.slack
        await driver.dialogue.wait_until(last_chance - LEAD)
        if not await probes.tell_apart(driver, planner, deadline.target):
            await probes.observe(driver, planner)


async def _just_after(
    deadline: Edge, between: Goal | None, driver: Driver, planner: Planner
) -> None:
    position, after = driver.dialogue.positions[planner], deadline.transition.after or 0
    if position.state != deadline.source or after > driver.manner.patience:
        return
    if between:
        await driver.dialogue.wait_until(position.entered.latest + after * MIDWAY)
        await driver.make(planner, between)
    await driver.dialogue.wait_until(position.entered.latest + after + PAST)
    await driver.dialogue.settle()
    # A call with `to` has restarted the time, and then the service must still be in the state.
    suspect = deadline.target if driver.state(planner) == deadline.source else deadline.source
    await probes.tell_apart(driver, planner, suspect)
    await probes.observe(driver, planner)


def _clock_tasks(stage: Stage, planner: Planner, guarded: Edge) -> Iterator[Task]:
    """A call midway must reset a clock exactly where the protocol says so."""
    transition = guarded.transition
    mark = min(clock_marks(transition.pre, Scope(planner.protocol.variables)), default=0)
    for between in _meanwhile(stage, planner, guarded.source) if mark else ():
        manner = spare_manner(stage, "clock", str(guarded), patience=PATIENCE)
        if mark <= manner.patience and (route := planner.opening(Goal(guarded.source), manner)):
            script = partial(_across_mark, planner, route, guarded, between, mark)
            yield Task("Testing deadlines", script, manner)


async def _across_mark(
    planner: Planner, route: Route, guarded: Edge, between: Goal, mark: float, errand: Errand
) -> None:
    driver, _ = await errand.reach(planner, route)
    position = driver.dialogue.positions[planner]
    clocks = (str(r.path[0]) for r in guarded.transition.pre.references if r.root == "clocks")
    reset = position.resets[next(clocks)].latest
    await driver.dialogue.wait_until(reset + mark * MIDWAY)
    await driver.make(planner, between)
    await driver.dialogue.wait_until(reset + mark + PAST)
    transition = guarded.transition
    rest = all_of(*(each for each in conjuncts(transition.pre) if "clocks" not in each.roots))
    if driver.stage.malicious:
        await driver.make(planner, Goal(guarded.source, transition.call, rest, transition))
    else:
        await driver.make(planner, goal_of(planner.protocol, guarded))
