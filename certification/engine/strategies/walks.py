"""Seeded walks, made as they run, that spend what is left of the budget."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import count
from math import sqrt

from certification.engine.conversations.driver import Driver
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Move
from certification.engine.solving.planner import Planner
from certification.engine.strategies import operations, probes
from certification.engine.strategies.routes import spare_manner
from registry.descriptions.model.protocol import Edge, Transition

LENGTHS = (12, 20, 36)
ILLEGAL_SHARE = 0.15
FREE_SHARE = 0.08
BOUNDARY_SHARE = 0.3
# Each walk leans on a few transitions, which finds more than choosing evenly does.
LEANINGS = (0.2, 1, 1, 5)
RELUCTANCE = 0.12  # to take a transition that leaves little to walk on, or that must be waited for
PATIENCE = 2.5


def walks(stage: Stage) -> Iterator[Task]:
    """They favour the edges that were taken least by the time that this is called."""
    items = stage.coverage.items
    uses = {edge: items[edge].uses for each in stage.planners for edge in each.protocol.edges}
    return (
        Task(
            "Walking", partial(_walk, uses), spare_manner(stage, "walk", number, patience=PATIENCE)
        )
        for number in count()
    )


async def _walk(uses: Mapping[Edge, int], errand: Errand) -> None:
    driver = await errand.begin()
    await wander(driver, errand.random.choice(LENGTHS), ILLEGAL_SHARE, uses)
    for planner in errand.stage.planners:
        await probes.observe(driver, planner)


async def wander(
    driver: Driver, length: int, illegal_share: float, uses: Mapping[Edge, int]
) -> None:
    stage, random = driver.stage, driver.random
    free = operations.free(stage)
    leanings = {t: random.choice(LEANINGS) for p in stage.planners for t in p.protocol.transitions}
    taken: Counter[tuple[Edge | None, Edge]] = Counter()
    last: Edge | None = None
    for _ in range(length):
        if free and (not stage.planners or random.random() < FREE_SHARE):
            await operations.call(driver, random.choice(free))
            continue
        if not stage.planners:
            return
        planner = random.choice(stage.planners)
        await driver.dialogue.settle()
        edges = planner.protocol.edges_from(driver.state(planner))
        edges = [each for each in edges if planner.can_take(each, driver.manner.patience)]
        if last and (not edges or random.random() < illegal_share):
            name = random.choice(list(planner.protocol.operations))
            if illegal_share and await probes.call_illegally(driver, planner, name):
                await probes.check_unchanged(driver, planner, name)
            if not edges and len(stage.planners) == 1:
                return
        elif edges:
            weights = [
                _weight(driver, planner, e, leanings)
                / (1 + taken[last, e])
                / sqrt(1 + uses.get(e, 0))
                for e in edges
            ]
            edge = random.choices(edges, weights)[0]
            taken[last, edge] += 1
            if await _step(driver, planner, edge):
                last = edge


def _weight(
    driver: Driver, planner: Planner, edge: Edge, leanings: dict[Transition, float]
) -> float:
    protocol, weight = planner.protocol, leanings[edge.transition]
    onward = (e for e in protocol.edges_from(edge.target) if not probes.is_observer(e.transition))
    if edge.target != edge.source and len(list(onward)) < 2 and edge.source != protocol.initial:
        weight *= (
            RELUCTANCE * 2 if edge.source in protocol.reachable_from(edge.target) else RELUCTANCE
        )
    if edge.transition.after:
        weight *= RELUCTANCE / (1 + 9 * sum(turn.waited for turn in driver.dialogue.turns))
    return weight


async def _step(driver: Driver, planner: Planner, edge: Edge) -> bool:
    if edge.transition.after:
        return await driver.move(planner, Move(edge))
    goal = probes.daring(planner, edge, driver.random, BOUNDARY_SHARE)
    return await driver.make(planner, goal) is not None
