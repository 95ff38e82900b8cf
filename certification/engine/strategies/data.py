"""Takes each transition with telling data: boundaries, partitions, and pairs across calls."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from certification.engine.bindings.base import Outcome
from certification.engine.conversation import Over
from certification.engine.coverage import Item
from certification.engine.errand import Errand, Task
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import DETOURS, Planner, Route
from certification.engine.stage import Stage
from certification.engine.strategies import probes, situations
from certification.engine.strategies.routes import proven_edges, spare_manner
from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue
from registry.descriptions.expressions.nodes import Apply, all_of
from registry.descriptions.protocol import Edge
from registry.descriptions.shapes import Fields

BATCH = 4
MOST_PARTITIONS = 16
MOST_PAIRS = 24
CLOCK_PATIENCE = 60.0


def boundaries(stage: Stage, again: int = 0) -> Iterator[Task]:
    seen = set()
    for planner in stage.planners:
        protocol = planner.protocol
        for edge in (each for each in proven_edges(stage, planner) if each.transition.call):
            transition = edge.transition
            siblings = protocol.edges_for(edge.source, transition.call)
            legal = (
                [] if stage.malicious else [Apply("or", tuple(e.transition.pre for e in siblings))]
            )
            for name, condition in situations.boundaries(planner, transition):
                key = "boundary", protocol, edge.source, transition.call, str(condition)
                if key not in seen:
                    seen.add(key)
                    title = f"{transition.call} in {edge.source}: {name}"
                    item = Item(
                        "boundary", title, transition.call or "", transition.requirement, False
                    )
                    goal = Goal(edge.source, transition.call, all_of(condition, *legal), transition)
                    if task := _boundary_task(stage, planner, goal, key, item, again):
                        yield task


def partitioned(stage: Stage) -> Iterator[Task]:
    for planner, edge in _one_edge_each(stage):
        manner = spare_manner(stage, "partitions", str(edge))
        goal = replace(goal_of(planner.protocol, edge), wishes=())
        request = planner.operations[goal.operation or ""].request
        if route := planner.opening(goal, manner, DETOURS):
            with suppress(NoValue):
                bases = _distinct(
                    planner, islice(partitions(request, manner.random), 4 * MOST_PARTITIONS)
                )
                routes = [Route(route.moves, replace(goal, base=base)) for base in bases]
                yield from _batches(
                    stage, planner, routes[:MOST_PARTITIONS], "partitions", str(edge)
                )


def paired(stage: Stage) -> Iterator[Task]:
    for planner, edge in _one_edge_each(stage):
        manner = spare_manner(stage, "pairs", str(edge))
        transition = edge.transition
        pairs = islice(situations.pairs(planner, transition), MOST_PAIRS)
        goals = (
            Goal(edge.source, transition.call, condition, transition) for _, condition in pairs
        )
        routes = [route for goal in goals if (route := planner.opening(goal, manner))]
        yield from _batches(stage, planner, routes, "pairs", str(edge), checked=False)


def _one_edge_each(stage: Stage) -> Iterator[tuple[Planner, Edge]]:
    for planner in stage.planners:
        edges = reversed(proven_edges(stage, planner))
        first = {edge.transition: edge for edge in edges if edge.transition.call}
        for transition, edge in reversed(first.items()):
            if not transition.fault:
                yield planner, edge


def _distinct(planner: Planner, messages: Iterator[Fields]) -> list[Fields]:
    """Messages that differ only where the protocol puts its own values are one."""
    pinned = {path[0] for path in planner.protocol.inputs if len(path) == 1}
    kept = {
        repr([pair for pair in each.items() if pair[0] not in pinned]): each for each in messages
    }
    return list(kept.values())


def _boundary_task(
    stage: Stage, planner: Planner, goal: Goal, key: Hashable, item: Item, again: int
) -> Task | None:
    item = stage.coverage.expect(key, item)
    if item.status == "infeasible" or item.hopeless:
        return None
    manner = spare_manner(stage, "boundary", item.name, again)
    if "clocks" in goal.condition.roots:
        manner = spare_manner(
            stage, "boundary", item.name, again, patience=CLOCK_PATIENCE / (1 + 9 * again)
        )
    if route := planner.opening(goal, manner, DETOURS):
        return Task("Trying boundaries", partial(_at_boundary, planner, route, key), manner)
    if planner.is_infeasible(goal):
        item.status, item.reason = "infeasible", "no conversation can bring it about"
    else:
        item.give_up("no short chain of calls that leads to it was found")
    return None


def _batches(
    stage: Stage, planner: Planner, routes: list[Route], *purpose: str, checked: bool = True
) -> Iterator[Task]:
    for start in range(0, len(routes), BATCH):
        script = partial(_each, planner, routes[start : start + BATCH], checked)
        yield Task("Trying values", script, spare_manner(stage, *purpose, start))


async def _at_boundary(planner: Planner, route: Route, key: Hashable, errand: Errand) -> None:
    driver, goal = await errand.reach(planner, route)
    if answer := await driver.make(planner, goal):
        errand.stage.coverage.cover(key, driver.dialogue.turns[-1])
        variables = probes.assigned(planner.protocol.operations[goal.operation or ""])
        if answer.outcome is Outcome.SUCCESS:
            await probes.reveal(driver, planner, variables)
        else:
            await probes.check_unchanged(driver, planner, goal.operation or "")


async def _each(planner: Planner, routes: list[Route], checked: bool, errand: Errand) -> None:
    for route in routes:
        with suppress(Over):
            driver, goal = await errand.reach(planner, route)
            if await driver.make(planner, goal) and goal.transition:
                if checked or route is routes[-1]:
                    await probes.read_back(driver, planner, probes.assigned([goal.transition]))
