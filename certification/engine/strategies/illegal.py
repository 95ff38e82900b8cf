"""The first half of the `malicious` strategy: each operation in each state that forbids it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from certification.engine.conversation import Over
from certification.engine.coverage import Item
from certification.engine.errand import Errand, Task
from certification.engine.solving.composer import Manner
from certification.engine.solving.goals import Goal
from certification.engine.solving.planner import Planner, Route
from certification.engine.stage import Stage
from certification.engine.strategies import probes
from certification.engine.strategies.routes import required_manner, route_for


def expect(stage: Stage) -> None:
    for planner in stage.planners:
        protocol = planner.protocol
        others = {
            n for each in stage.planners if each is not planner for n in each.protocol.operations
        }
        prefix = f"{protocol.name}: " if len(stage.planners) > 1 else ""
        for state, name in _pairs(planner):
            requirement = protocol.operations[name][0].requirement
            item = Item("illegal call", f"{prefix}{name} in {state}", name, requirement)
            item.required = name not in others  # another protocol may always allow it
            stage.coverage.expect(("illegal call", protocol, state, name), item)


def required(stage: Stage, attempt: int) -> Iterator[Task]:
    by_state: dict[tuple[Planner, str], list[tuple[str, Item]]] = {}
    for planner in stage.planners:
        for state, name in _pairs(planner):
            item = stage.coverage.items["illegal call", planner.protocol, state, name]
            if not attempt or (item.is_open and item.required):
                by_state.setdefault((planner, state), []).append((name, item))
    for (planner, state), pairs in by_state.items():
        manner = required_manner(stage, attempt, "illegal", planner.protocol.name, state)
        routes = [
            route
            for name, item in pairs
            for route in _routes(
                stage, planner, probes.illegal_goals(planner.protocol, state, name), manner, item
            )
        ]
        if routes:
            yield Task("Making illegal calls", partial(_sweep, planner, routes), manner)


def _pairs(planner: Planner) -> Iterator[tuple[str, str]]:
    protocol = planner.protocol
    for state in protocol.states:
        for name in protocol.operations:
            if not protocol.edges_for(state, name):
                yield state, name


def _routes(
    stage: Stage, planner: Planner, goals: list[Goal], manner: Manner, item: Item
) -> list[Route]:
    """A call that meets a guard is wrong by its state alone, and so tests that best."""
    *strict, loose = goals
    if loose.operation in stage.usable:
        if routes := [route for goal in strict if (route := planner.opening(goal, manner))]:
            return routes
    route = route_for(stage, planner, loose, manner, item)
    return [route] if route else []


async def _sweep(planner: Planner, routes: list[Route], errand: Errand) -> None:
    for route in routes:
        with suppress(Over):
            try:
                driver, goal = await errand.reach(planner, route, replans=3)
            except Over:
                # The answers did not bring the guard within reach, so any illegal call will do.
                name = route.goal.operation or ""
                loose = probes.illegal_goals(planner.protocol, route.goal.state, name)[-1]
                if loose.condition is route.goal.condition:
                    continue
                driver, goal = await errand.reach(planner, Route(route.moves, loose), replans=30)
            if await driver.make(planner, goal):
                await probes.check_unchanged(driver, planner, goal.operation or "")
