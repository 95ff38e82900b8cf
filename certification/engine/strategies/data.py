"""Takes each transition with telling data: its partitions, and pairs of values across calls."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from certification.engine.conversations.endings import Over
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import DETOURS, Planner, Route
from certification.engine.strategies import probes, situations
from certification.engine.strategies.routes import calls_for, proven_transitions, spare_manner
from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue
from registry.descriptions.model.protocol import Edge
from registry.descriptions.values.shapes import Fields

BATCH = 4
MOST_PARTITIONS = 16
MOST_PAIRS = 24


def partitioned(stage: Stage) -> Iterator[Task]:
    for planner, edge in _successes(stage):
        manner = spare_manner(stage, "partitions", str(edge))
        goal = replace(goal_of(planner.protocol, edge), wishes=())
        if route := planner.opening(goal, manner, DETOURS):
            bases = _messages(planner, goal.operation or "", manner.random)
            routes = [Route(route.moves, replace(goal, base=base)) for base in bases]
            yield from _batches(stage, planner, routes, "partitions", str(edge))


def paired(stage: Stage) -> Iterator[Task]:
    for planner, edge in _successes(stage):
        manner, transition = spare_manner(stage, "pairs", str(edge)), edge.transition
        pairs = islice(situations.pairs(planner, transition), MOST_PAIRS)
        goals = (Goal(edge.source, transition.call, each, transition) for each in pairs)
        routes = [route for goal in goals if (route := planner.opening(goal, manner))]
        yield from _batches(stage, planner, routes, "pairs", str(edge))


def _successes(stage: Stage) -> Iterator[tuple[Planner, Edge]]:
    for planner in stage.planners:
        edges = proven_transitions(stage, planner)
        yield from ((planner, edge) for edge in edges if not edge.transition.fault)


def _messages(planner: Planner, operation: str, random: Random) -> list[Fields]:
    """Messages that differ only where the protocol puts its own values are one."""
    pinned = {path[0] for path in planner.protocol.inputs if len(path) == 1}
    found: dict[str, Fields] = {}
    with suppress(NoValue):
        request = planner.operations[operation].request
        for each in islice(partitions(request, random), 4 * MOST_PARTITIONS):
            found.setdefault(repr([pair for pair in each.items() if pair[0] not in pinned]), each)
    return list(found.values())[:MOST_PARTITIONS]


def _batches(stage: Stage, planner: Planner, routes: list[Route], *purpose: str) -> Iterator[Task]:
    # Waits overlap only between tasks.
    size = 1 if any(route.waits for route in routes) else BATCH
    for start in range(0, len(routes), size):
        batch, manner = routes[start : start + size], spare_manner(stage, *purpose, start)
        calls = calls_for(batch[0]) + sum(len(route.moves) + 3 for route in batch[1:])
        yield Task("Trying values", partial(_each, planner, batch), manner, calls)


async def _each(planner: Planner, routes: list[Route], errand: Errand) -> None:
    for route in routes:
        with suppress(Over):
            driver, goal = await errand.reach(planner, route)
            if await driver.make(planner, goal) and goal.transition:
                await probes.read_back(driver, planner, probes.assigned([goal.transition]))
