"""The core of the `disciplined` strategy: every transition, from each of its states."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Goal, Move, goal_of
from certification.engine.solving.planner import Planner, Route
from certification.engine.strategies import probes
from certification.engine.strategies.routes import REPLANS, required_manner, route_for
from certification.engine.strategies.walks import wander
from certification.engine.verdicts.coverage import Item
from registry.descriptions.model.protocol import Edge


def expect(stage: Stage) -> None:
    for number, planner in enumerate(stage.planners):
        protocol = planner.protocol
        prefix = f"{protocol.name}: " if len(stage.planners) > 1 else ""
        for gap in protocol.gaps:
            stage.findings.doubt(str(gap))
        for state in protocol.states:
            item = Item("state", f"{prefix}{state}", required=False, mark=f"{number}/state/{state}")
            stage.coverage.expect(("state", protocol, state), item)
        places = {edge: index for index, edge in enumerate(protocol.whole.edges)}
        for edge in protocol.edges:
            each = edge.transition
            item = Item("transition", f"{prefix}{edge}", each.call or "", each.requirement)
            item.required, item.mark = each.level == "must", f"{number}/edge/{places[edge]}"
            stage.coverage.expect(edge, item)
            if (each.after or 0) > stage.patience:
                item.give_up(f"a run waits at most {stage.patience:g} s")


def required(stage: Stage, attempt: int) -> Iterator[Task]:
    pending = [
        (planner, edge, item)
        for planner in stage.planners
        for edge in planner.protocol.edges
        if (item := stage.coverage.items[edge]).is_open or not (attempt or item.hopeless)
    ]
    for planner, edge, item in pending:
        manner = required_manner(stage, attempt, "transition", item.name)
        if route := route_for(stage, planner, goal_of(planner.protocol, edge), manner, item):
            script = partial(_cover, planner, edge, route, attempt)
            yield Task("Taking every transition", script, manner)


async def take(driver: Driver, planner: Planner, edge: Edge, goal: Goal) -> bool:
    """Takes an edge from its state, with a call or by waiting."""
    if edge.transition.call:
        return await driver.make(planner, goal) is not None
    return await driver.move(planner, Move(edge))


async def _cover(planner: Planner, edge: Edge, route: Route, attempt: int, errand: Errand) -> None:
    item = errand.stage.coverage.items[edge]
    for _ in range(2**attempt):
        with suppress(Over):
            if attempt and len(errand.stage.planners) > 1:
                # The way may lead through another protocol's states.
                driver = await errand.begin()
                await wander(driver, errand.random.randint(1, 6), illegal_share=0, uses={})
                goal = await driver.arrive(planner, driver.guess(planner, route.goal))
            else:
                driver, goal = await errand.reach(planner, route, REPLANS)
            if goal and await take(driver, planner, edge, goal):
                await probes.check_arrival(driver, planner, edge)
                if edge.transition.after and item.is_open:
                    await _make_any_call(driver, planner)
        if not item.is_open:
            return
        route = errand.varied(planner, route)


async def _make_any_call(driver: Driver, planner: Planner) -> None:
    protocol = planner.protocol
    for edge in protocol.edges_from(driver.state(planner)):
        if edge.transition.call and await driver.make(planner, goal_of(protocol, edge)):
            return
    # A state with no legal call can be exercised only by an illegal one.
    for name in protocol.operations if driver.stage.options.side_effects else ():
        for goal in probes.illegal_goals(planner, driver.state(planner), name):
            if await driver.make(planner, goal):
                return
