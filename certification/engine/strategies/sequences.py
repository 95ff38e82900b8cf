"""Sequences that bring out state which the protocol does not have."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import Goal, goal_of
from certification.engine.solving.planner import DETOURS, Planner, Route
from certification.engine.strategies import probes
from certification.engine.strategies.routes import (
    calls_for,
    proven_edges,
    proven_transitions,
    spare_manner,
)
from certification.engine.strategies.transitions import take
from certification.engine.values.valid import simplest
from registry.descriptions.model.protocol import Edge

REPEATS = 5
BATCH = 4
MOST_SWEPT = 12
MOST_ONWARD = 6

Script = Callable[[Planner, Edge, Route, Errand], Awaitable[None]]


def entries(stage: Stage) -> Iterator[Task]:
    """Enters each state by each way, once and then again, and tries everything there."""
    for times in (1, 2):
        for planner in stage.planners:
            for edge in proven_edges(stage, planner):
                if edge.target != edge.source and (times == 1 or _is_in_cycle(planner, edge)):
                    yield from _task(stage, planner, edge, partial(_enter, times), "entry", times)


def detours(stage: Stage) -> Iterator[Task]:
    """Goes back a step, as a dispute or a correction does, and then on to each later state."""
    for planner in stage.planners:
        protocol = planner.protocol
        for edge in proven_edges(stage, planner):
            goes_back = protocol.states.index(edge.target) < protocol.states.index(edge.source)
            if goes_back and _is_in_cycle(planner, edge):
                onward = protocol.reachable_from(edge.target) - {edge.source, edge.target}
                for state in [each for each in protocol.states if each in onward][-MOST_ONWARD:]:
                    yield from _task(stage, planner, edge, partial(_go_on, state), "detour", state)


def loops(stage: Stage) -> Iterator[Task]:
    """Takes each transition that can recur several times over."""
    for planner in stage.planners:
        for edge in proven_transitions(stage, planner):
            if _is_in_cycle(planner, edge):
                yield from _task(stage, planner, edge, _repeat, "loop")


def pairs(stage: Stage) -> Iterator[Task]:
    """Each transition straight after each that can precede it."""
    plans = []
    for planner in stage.planners:
        proven = proven_edges(stage, planner)
        for edge in (each for each in proven if not probes.is_observer(each.transition)):
            followers = [
                each for each in proven if each.source == edge.target and each.transition.call
            ]
            for start in range(0, len(followers), BATCH):
                plans.append((planner, edge, followers[start : start + BATCH]))
    stage.random("pairs").shuffle(plans)
    for planner, edge, followers in plans:
        yield from _task(
            stage, planner, edge, partial(_follow, followers), "pair", str(followers[0])
        )


def _task(
    stage: Stage,
    planner: Planner,
    edge: Edge,
    script: Script,
    *purpose: object,
) -> Iterator[Task]:
    manner = spare_manner(stage, *purpose, str(edge))
    goal = probes.stirring(planner.protocol, edge)
    if planner.can_take(edge, manner.patience) and (
        route := planner.opening(goal, manner, DETOURS)
    ):
        yield Task(
            "Looking for hidden state",
            partial(script, planner, edge, route),
            manner,
            calls_for(route) + 16,
        )


def _is_in_cycle(planner: Planner, edge: Edge) -> bool:
    return edge.source in planner.protocol.reachable_from(edge.target)


async def _take_again(driver: Driver, planner: Planner, edge: Edge) -> bool:
    route = driver.plan(planner, probes.stirring(planner.protocol, edge))
    goal = await driver.arrive(planner, route, 0)
    return goal is not None and await take(driver, planner, edge, goal)


async def _enter(times: int, planner: Planner, edge: Edge, route: Route, errand: Errand) -> None:
    driver, goal = await errand.reach(planner, route)
    if not await take(driver, planner, edge, goal):
        return
    if times > 1 and not await _take_again(driver, planner, edge):
        return
    await _try_everything(driver, planner, edge.target)


async def _go_on(state: str, planner: Planner, edge: Edge, route: Route, errand: Errand) -> None:
    driver, goal = await errand.reach(planner, route)
    has_gone_back = await take(driver, planner, edge, goal)
    if has_gone_back and await driver.arrive(planner, driver.guess(planner, Goal(state)), 0):
        await _try_everything(driver, planner, state)


async def _try_everything(driver: Driver, planner: Planner, state: str) -> None:
    protocol = planner.protocol
    names = driver.random.sample(
        list(protocol.operations), min(len(protocol.operations), MOST_SWEPT)
    )
    legal = [each for each in protocol.edges_from(state) if each.transition.call in names]
    driver.random.shuffle(legal)
    # First the calls that move the data off its start values, or a refusal could reset it unseen.
    setters = [each for each in legal if each.target == each.source and each.transition.set]
    for each in setters:
        await driver.make(planner, probes.daring(planner, each, driver.random))
    for name in names:
        if driver.state(planner) == state and not protocol.edges_for(state, name):
            await probes.call_illegally(driver, planner, name)
    rest = [each for each in legal if each not in setters]
    for each in sorted(
        rest, key=lambda e: (e.target != e.source, probes.is_observer(e.transition))
    ):
        await driver.make(planner, probes.daring(planner, each, driver.random))


async def _repeat(planner: Planner, edge: Edge, route: Route, errand: Errand) -> None:
    driver, goal = await errand.reach(planner, route)
    await driver.make(planner, goal)
    plainest = simplest(planner.operations[goal.operation or ""].request)
    for _ in range(REPEATS - 1 if edge.target == edge.source else 2):
        # The plainest values are the smallest, and so leave room for the next call.
        modest = replace(goal_of(planner.protocol, edge), base=plainest)
        if not (await driver.make(planner, modest) or await _take_again(driver, planner, edge)):
            break
    await probes.reveal(driver, planner, probes.assigned([edge.transition]))


async def _follow(
    followers: list[Edge], planner: Planner, edge: Edge, route: Route, errand: Errand
) -> None:
    for follower in errand.random.sample(followers, len(followers)):
        with suppress(Over):
            driver, goal = await errand.reach(planner, route)
            second = probes.daring(planner, follower, errand.random)
            if await take(driver, planner, edge, goal) and await driver.make(planner, second):
                changed = probes.assigned([edge.transition, follower.transition])
                await probes.read_back(driver, planner, changed)
        if route.waits:  # one wait after another would hold up the run
            break
        route = errand.varied(planner, route)
