"""Makes each call to a dependency go wrong, in each way, by replaying what led to it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from certification.engine.conversations.replay import replay, script_of
from certification.engine.conversations.turns import Injected, Intent, Turn
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.strategies.routes import required_manner

MOST_OPERATIONS = 40
MOST_FAULTS = 4
LONGEST_DELAY = 1.0


def failures(stage: Stage) -> Iterator[Task]:
    return (_task(stage, each) for each in planned(stage) if each.kind != "wrong-data")


def wrong_data(stage: Stage) -> Iterator[Task]:
    """The last of all, since the service may keep the data and pass it on in any later case."""
    return (_task(stage, each) for each in planned(stage) if each.kind == "wrong-data")


def planned(stage: Stage) -> Iterator[Injected]:
    delay = min(LONGEST_DELAY, stage.options.timeout / 4)
    for key in sorted(stage.dealings.ways)[:MOST_OPERATIONS] if stage.malicious else ():
        named = (each for each in stage.dealings.faults[key] if each.lower() != "default")
        for fault in list(named)[:MOST_FAULTS]:
            yield Injected(*key, "fault", fault)
        yield Injected(*key, "failure")
        yield Injected(*key, "noise")
        yield Injected(*key, "delay", seconds=delay)
        yield Injected(*key, "wrong-data")


def _task(stage: Stage, injected: Injected) -> Task:
    stage.dealings.struck.setdefault(injected, None)
    turns = stage.dealings.ways[injected.dependency, injected.operation]
    manner = required_manner(stage, 0, injected.phrase)
    return Task("Injecting faults", partial(_inject, turns, injected), manner, len(turns))


async def _inject(turns: list[Turn], injected: Injected, errand: Errand) -> None:
    *before, last = script_of(turns)
    assert isinstance(last, Intent)
    await replay(await errand.begin(), [*before, replace(last, injected=injected)])
