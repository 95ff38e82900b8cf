"""The second half of the `malicious` strategy: messages that break the schema in one way."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice

from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over
from certification.engine.conversations.replay import send
from certification.engine.conversations.turns import Flaw, Intent
from certification.engine.identifiers.holdings import Lacking
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.goals import goal_of
from certification.engine.solving.planner import Planner, Route
from certification.engine.strategies import probes
from certification.engine.strategies.routes import spare_manner
from certification.engine.values.invalid import broken
from certification.engine.values.valid import NoValue, simplest
from certification.engine.verdicts.coverage import Item
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.paths import Path, overlap, parse_path

FIRST_BATCH = 4  # made for every operation, whatever the budget
BATCH = 12
MOST_BATCHES = 40
CHECK_EVERY = 4


def expect(stage: Stage) -> None:
    for name, operation in stage.operations.items():
        if name in stage.repertoire.usable:
            item = Item("invalid message", name, name, required=False)
            stage.coverage.expect(("invalid message", operation), item)


def first_batches(stage: Stage) -> Iterator[Task]:
    for operation in _callable(stage):
        yield _task(stage, operation, 0, FIRST_BATCH)


def further_batches(stage: Stage) -> Iterator[Task]:
    count = cache(partial(_count, stage))  # the budget may end long before the last operation
    for start in range(FIRST_BATCH, MOST_BATCHES * BATCH, BATCH):
        for operation in _callable(stage):
            if start < count(operation):
                yield _task(stage, operation, start, start + BATCH)


def _callable(stage: Stage) -> list[Operation]:
    return [each for name, each in stage.operations.items() if name in stage.repertoire.usable]


def _count(stage: Stage, operation: Operation) -> int:
    with suppress(NoValue):
        valid = Intent(operation, simplest(operation.request))
        return sum(1 for _ in islice(_variations(stage, valid, []), MOST_BATCHES * BATCH))
    return 0


def _task(stage: Stage, operation: Operation, start: int, end: int) -> Task:
    manner = replace(spare_manner(stage, "invalid", operation.name, start), plain=True)
    way = None
    for planner in stage.planners:
        edges = [e for e in planner.protocol.edges if e.transition.call == operation.name]
        for edge in sorted(edges, key=lambda each: each.transition.fault is not None):
            if way is None and (route := planner.opening(goal_of(planner.protocol, edge), manner)):
                way = planner, route
    script = partial(_send_batch, operation, way, start, end)
    return Task("Sending invalid messages", script, manner, calls=60)


async def _send_batch(
    operation: Operation, way: tuple[Planner, Route] | None, start: int, end: int, errand: Errand
) -> None:
    stage, index = errand.stage, start
    if way is None and operation.name in stage.repertoire.named:
        return
    while index < end:
        try:
            driver, valid = await _valid_call(errand, operation, way)
        except (Lacking, NoValue):
            return
        guarded = [p for e in stage.planners for p in e.protocol.tokens if not operation.safe]
        batch = list(islice(_variations(stage, valid, guarded), index, end))
        if not index and len(batch) < end and all(_is_valid(stage, each) for each in batch):
            item = stage.coverage.items["invalid message", operation]
            item.status, item.reason = "infeasible", "its request has no rule to break"
        with suppress(Over):
            for intent in batch:
                index += 1
                if intent and (fit := _fit_to_send(driver, valid, intent)):
                    await send(driver, fit)
                if way and (index % CHECK_EVERY == 0 or intent is batch[-1]):
                    await probes.check_unchanged(driver, way[0], operation.name)
                    if driver.state(way[0]) != way[1].goal.state:
                        break
            else:
                return


def _is_valid(stage: Stage, flawed: Intent | None) -> bool:
    """As an unknown field is, where the request has no place for one."""
    if not (flawed and flawed.flaw and flawed.flaw.path):
        return False
    return not stage.binding.breach(flawed.operation, flawed.inputs)


def _fit_to_send(driver: Driver, valid: Intent, flawed: Intent) -> Intent | None:
    """Nothing where the message might reach somebody's data, or is valid after all."""
    operation, is_garbled = flawed.operation, not (flawed.flaw and flawed.flaw.path)
    if flawed.flaw and (flawed.flaw.path or ())[:1] in driver.stage.signer.supplied(operation):
        return None  # a credential takes this input's place
    if not (operation.safe or operation.name in driver.stage.repertoire.named):
        if driver.supply.is_risky(valid, flawed):
            return None
        try:  # to break an optional part, it was added, with whatever identifiers it holds
            flawed = driver.supply.secured(flawed)
        except Lacking:
            return None
    return flawed if is_garbled or driver.stage.binding.breach(operation, flawed.inputs) else None


async def _valid_call(
    errand: Errand, operation: Operation, way: tuple[Planner, Route] | None
) -> tuple[Driver, Intent]:
    """A call that would be accepted, so that the flaw is all that is wrong with it."""
    if way is None:
        driver = await errand.current()
        return driver, await driver.supply.prepare(operation)
    driver, goal = await errand.reach(*way)
    return driver, Intent(operation, goal.base or {}, goal.transition)


def _variations(stage: Stage, valid: Intent, guarded: list[Path]) -> Iterator[Intent | None]:
    """In an order that depends on the schema alone, so that batches do not overlap."""
    operation = valid.operation
    values = (
        None
        if _is_risky(each.rule, parse_path(each.path), guarded)
        else replace(
            valid, inputs=each.inputs, flaw=Flaw(each.rule, each.phrase, parse_path(each.path))
        )
        for each in broken(operation.request, valid.inputs, stage.random("flaws", operation.name))
    )
    garbled = (
        replace(valid, flaw=Flaw("syntax", phrase))
        for phrase, _ in stage.binding.garbled(operation, valid.inputs)
    )
    return chain(
        islice(values, FIRST_BATCH - 1),
        islice(garbled, 1),
        islice(values, 2 * BATCH),
        garbled,
        values,
    )


def _is_risky(rule: str, path: Path, guarded: list[Path]) -> bool:
    """A lenient service may read a broken token as somebody's, or a missing one as all."""
    return rule != "type" and any(overlap(path, each) for each in guarded)
