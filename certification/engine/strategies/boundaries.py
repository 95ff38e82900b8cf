"""Tries each clause of each condition on both of its sides, and as near to the line as can be."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from certification.engine.bindings.base import Outcome
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Goal
from certification.engine.solving.planner import DETOURS, Planner, Route
from certification.engine.strategies import probes, situations
from certification.engine.strategies.routes import INFEASIBLE, calls_for, spare_manner
from certification.engine.verdicts.coverage import Item
from registry.descriptions.expressions.nodes import Apply, all_of
from registry.descriptions.model.protocol import Edge

CLOCK_PATIENCE = 60.0
FARTHEST = 20
FURTHER_NEAR_MISSES = 6


@dataclass(frozen=True)
class Boundary:
    planner: Planner
    edge: Edge
    goal: Goal
    key: Hashable
    item: Item


def expect(stage: Stage) -> list[Boundary]:
    found: dict[Hashable, Boundary] = {}
    for planner in stage.planners:
        for edge in (each for each in planner.protocol.edges if each.transition.call):
            for boundary in _of_edge(stage, planner, edge):
                if found.setdefault(boundary.key, boundary) is boundary:
                    stage.coverage.expect(boundary.key, boundary.item)
    # A budget should reach every clause once before it reaches any in a second state or guard.
    seen: Counter[tuple[str | None, str]] = Counter()
    ranks = {}
    for boundary in found.values():
        clause = boundary.goal.operation, boundary.item.name.partition(": ")[2]
        ranks[boundary.key] = seen[clause]
        seen[clause] += 1
    return sorted(found.values(), key=lambda each: ranks[each.key])


def tasks(stage: Stage, boundaries: list[Boundary], rich: bool) -> Iterator[Task]:
    """With `rich`, among data that has moved on from its first values where that can be had."""
    for boundary in boundaries:
        planner, goal, item = boundary.planner, boundary.goal, boundary.item
        if item.status == "infeasible" or item.hopeless:
            continue
        waits = {"patience": CLOCK_PATIENCE} if rich and "clocks" in goal.condition.roots else {}
        manner = spare_manner(stage, "boundary", item.name, rich, **waits)
        route = None
        if stage.coverage.items[boundary.edge].status == "covered":
            route = planner.opening(goal, manner, DETOURS)
            if route is None and manner.patience and not planner.is_infeasible(goal):
                route = planner.distant_opening(goal, manner, extras=(FARTHEST,))
        if route:
            routes = [route]
            if rich and (richness := situations.richness(planner, goal)):
                richer = replace(goal, condition=all_of(goal.condition, *richness))
                routes[:0] = filter(None, [planner.opening(richer, manner, DETOURS)])
            yield Task(
                "Trying boundaries",
                partial(_try, planner, routes, boundary.key),
                manner,
                sum(map(calls_for, routes)),
            )
        elif planner.is_infeasible(goal):
            item.status, item.reason = "infeasible", INFEASIBLE
        elif manner.patience:
            item.give_up("no short chain of calls that leads to it was found")


def _of_edge(stage: Stage, planner: Planner, edge: Edge) -> Iterator[Boundary]:
    protocol, transition = planner.protocol, edge.transition
    call = transition.call or ""
    guards = tuple(each.transition.pre for each in protocol.edges_for(edge.source, call))
    legal = [] if stage.malicious else [Apply("or", guards)]
    for name, condition, near in situations.boundaries(planner, transition):
        title = f"{call} in {edge.source}: {name}"
        item = Item("boundary", title, call, transition.requirement, required=False)
        goal = Goal(edge.source, call, all_of(condition, *legal), transition, near=near)
        key = "boundary", protocol, edge.source, call, str(condition), bool(near)
        yield Boundary(planner, edge, goal, key, item)


async def _try(planner: Planner, routes: list[Route], key: Hashable, errand: Errand) -> None:
    driver, goal = await errand.reach_any(planner, routes)
    if answer := await driver.make(planner, goal):
        errand.stage.coverage.cover(key, driver.dialogue.turns[-1])
        for _ in range(FURTHER_NEAR_MISSES) if goal.near else ():
            await driver.make(planner, goal)
        name = goal.operation or ""
        variables = probes.assigned(planner.protocol.operations[name])
        if answer.outcome is Outcome.SUCCESS:
            # On the other side of the line, the same answer may lead to another state.
            siblings = planner.protocol.edges_for(goal.state, name)
            targets = [each.target for each in siblings if not each.transition.fault]
            if others := [each for each in targets if each != driver.state(planner)]:
                await probes.tell_apart(driver, planner, others[0])
            await probes.reveal(driver, planner, variables)
        else:
            await probes.check_unchanged(driver, planner, name, deeply=True)
