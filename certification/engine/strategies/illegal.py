"""The first half of the `malicious` strategy: each operation in each state that forbids it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from certification.engine.conversations.endings import Over
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import Manner
from certification.engine.solving.planner import Planner, Route
from certification.engine.strategies import probes
from certification.engine.strategies.routes import REPLANS, required_manner, route_for
from certification.engine.verdicts.coverage import Item

# Routes to one illegal call, the better first.
Way = list[Route]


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
        ways = [w for name, item in pairs for w in _ways(stage, planner, state, name, manner, item)]
        # Waits overlap only between tasks.
        apart = stage.side_by_side and any(way[0].waits for way in ways)
        for batch in filter(None, [[way] for way in ways] if apart else [ways]):
            yield Task("Making illegal calls", partial(_sweep, planner, batch), manner)


def _pairs(planner: Planner) -> Iterator[tuple[str, str]]:
    protocol = planner.protocol
    for state in protocol.states:
        for name in protocol.operations:
            if not protocol.edges_for(state, name) and probes.illegal_goals(planner, state, name):
                yield state, name


def _ways(
    stage: Stage, planner: Planner, state: str, name: str, manner: Manner, item: Item
) -> list[Way]:
    """A call that meets a guard is wrong by its state alone, and so tests that best."""
    *strict, loose = probes.illegal_goals(planner, state, name)
    if (route := route_for(stage, planner, loose, manner, item)) is None:
        return []
    better = [each for goal in strict if (each := planner.opening(goal, manner))]
    return [[each, route] for each in better] or [[route]]


async def _sweep(planner: Planner, ways: list[Way], errand: Errand) -> None:
    for way in ways:
        with suppress(Over):
            driver, goal = await errand.reach_any(planner, way, REPLANS)
            if await driver.make(planner, goal):
                await probes.check_unchanged(driver, planner, goal.operation or "", deeply=True)
