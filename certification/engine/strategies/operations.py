"""Operations that no protocol names, which with an interface alone are all of them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, repeat

from certification.engine.bindings.base import Outcome
from certification.engine.conversations.driver import Driver
from certification.engine.conversations.endings import Over
from certification.engine.conversations.turns import Intent
from certification.engine.identifiers.holdings import Lacking
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.solving.composer import Manner
from certification.engine.solving.goals import Goal
from certification.engine.solving.planner import Planner, Route
from certification.engine.strategies import probes
from certification.engine.strategies.routes import required_manner, spare_manner
from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue
from certification.engine.verdicts.coverage import Item
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.shapes import Fields

TRIES = 3
BATCH = 8
MOST_BATCHES = 30

Way = tuple[Planner, Route]


def expect(stage: Stage, names: list[str]) -> None:
    for name in names:
        operation = stage.operations.get(name) or stage.specification.interface.operations[name]
        item = stage.coverage.expect(operation, Item("operation", name, name))
        if obstacle := stage.repertoire.obstacle(operation):
            item.give_up(obstacle)


def required(stage: Stage, attempt: int) -> Iterator[Task]:
    items = stage.coverage.items
    for operation in [each for each in free(stage) if items[each].is_open or not attempt]:
        manner = required_manner(stage, attempt, "operation", operation.name)
        messages = _messages(stage, operation, attempt * TRIES, TRIES)
        planning = spare_manner(stage, "ways", operation.name, attempt)
        ways = _ways(stage, planning, most=attempt + TRIES)
        script = partial(
            _until_accepted, operation, messages, ways[attempt % max(len(ways), 1) :] + ways
        )
        yield Task("Calling every operation", script, manner)


def in_every_state(stage: Stage) -> Iterator[Task]:
    """Such an operation is legal everywhere, and must change nothing."""
    operations = free(stage)
    for index, way in enumerate(_ways(stage, spare_manner(stage, "ways")) if operations else ()):
        manner = spare_manner(stage, "free", index)
        chosen = manner.random.sample(operations, min(len(operations), BATCH))
        yield Task("Calling every operation", partial(_in_state, chosen, way), manner)


def partitioned(stage: Stage) -> Iterator[Task]:
    streams = {each: _stream(stage, each) for each in free(stage)}
    for batch in range(MOST_BATCHES):
        for operation, stream in list(streams.items()):
            manner = spare_manner(stage, "values", operation.name, batch)
            if messages := list(islice(stream, BATCH)):
                ways = _ways(stage, manner)[:1]
                yield Task("Trying values", partial(_each, operation, messages, ways), manner)
                if operation.safe and not stage.planners:
                    yield Task("Trying values", partial(_as_made, operation, messages), manner)
            else:
                del streams[operation]


def second_removals(stage: Stage) -> Iterator[Task]:
    """A client that retries removes a thing twice. Any proper answer will do the second time."""
    removers = {
        stage.repertoire.catalogue.remover(each) for each in stage.repertoire.catalogue.creators
    }
    for operation in (each for each in free(stage) if each in removers):
        manner = spare_manner(stage, "twice", operation.name)
        yield Task("Trying values", partial(_twice, operation), manner)


def free(stage: Stage) -> list[Operation]:
    names = stage.repertoire.usable - stage.repertoire.named
    return [each for name, each in stage.operations.items() if name in names]


async def call(driver: Driver, operation: Operation, base: Fields | None = None) -> bool:
    """Whether the service accepted the call."""
    item = driver.stage.coverage.items[operation]
    try:
        intent = await driver.supply.prepare(operation, base)
    except Lacking as lack:
        item.reason = str(lack)
        return False
    except NoValue as error:
        item.reason = f"{error}. Supply one under 'inputs'"
        return False
    if breach := driver.stage.binding.breach(operation, intent.inputs):
        item.reason = f"no valid request could be made: {breach}. Supply values under 'inputs'"
        return False
    return (await driver.supply.say(intent)).outcome is Outcome.SUCCESS


def _stream(stage: Stage, operation: Operation) -> Iterator[Fields]:
    with suppress(NoValue):
        yield from partitions(operation.request, stage.random("partitions", operation.name))


def _messages(stage: Stage, operation: Operation, start: int, many: int) -> list[Fields | None]:
    """None stands for values drawn when the call is made."""
    found: list[Fields | None] = list(islice(_stream(stage, operation), start, start + many))
    return found + [None] * (many - len(found))


def _ways(stage: Stage, manner: Manner, most: int | None = None) -> list[Way]:
    """A route to each state; the initial ones last, since no token has been issued there."""
    states = [(each, state) for each in stage.planners for state in each.protocol.states]
    manner.random.shuffle(states)
    states.sort(
        key=lambda pair: (pair[1] == pair[0].protocol.initial, pair[1] in pair[0].protocol.final)
    )
    routes = ((p, p.guess(p.start, 0, Goal(state), manner)) for p, state in states)
    return list(islice(((planner, route) for planner, route in routes if route), most))


async def _driver_at(errand: Errand, way: Way | None) -> Driver:
    return (await errand.reach(*way))[0] if way else await errand.current()


async def _until_accepted(
    operation: Operation, messages: list[Fields | None], ways: list[Way], errand: Errand
) -> None:
    for message, way in zip(messages, chain(ways, repeat(None)), strict=False):
        with suppress(Over):
            if await call(await _driver_at(errand, way), operation, message):
                return


async def _each(
    operation: Operation, messages: list[Fields], ways: list[Way], errand: Errand
) -> None:
    for message in messages:
        with suppress(Over):
            await call(await _driver_at(errand, next(iter(ways), None)), operation, message)


async def _as_made(operation: Operation, messages: list[Fields], errand: Errand) -> None:
    """Reading is harmless, so the bounds of an identifier are tried too, not only real ones."""
    for message in messages:
        if any(need.feeds for need in errand.stage.repertoire.catalogue.needs(operation, message)):
            with suppress(Over):
                supply = (await errand.current()).supply
                intent = supply.filled(Intent(operation, message))
                if not errand.stage.binding.breach(operation, intent.inputs):
                    await supply.say(intent)


async def _twice(operation: Operation, errand: Errand) -> None:
    driver = await errand.begin()
    if await call(driver, operation):
        with suppress(Lacking):
            await driver.supply.say(driver.supply.filled(driver.dialogue.turns[-1].intent))


async def _in_state(operations: list[Operation], way: Way, errand: Errand) -> None:
    driver = await _driver_at(errand, way)
    for operation in operations:
        await call(driver, operation)
    await probes.observe(driver, way[0])
    await probes.tell_apart(driver, way[0], way[0].protocol.initial)
