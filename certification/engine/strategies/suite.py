"""The `suite` strategy: every written case."""

from collections.abc import Iterator
from functools import partial

from certification.engine.coverage import Item
from certification.engine.errand import Errand, Task
from certification.engine.player import Cue
from certification.engine.stage import Stage
from certification.engine.strategies.routes import required_manner
from certification.engine.values.valid import NoValue
from registry.descriptions.suite import Case


def expect(stage: Stage) -> None:
    operations = stage.specification.interface.operations
    for suite in stage.specification.suites:
        for case in suite.cases:
            name = f"{suite.name}: {case.name}"
            item = Item("case", name, case.steps[-1].call, case.requirement, case.level == "must")
            stage.coverage.expect(case, item)
            for step in case.steps:
                if obstacle := stage.obstacle(operations[step.call]):
                    item.give_up(f"it calls {step.call}, and {obstacle}")


def required(stage: Stage, attempt: int) -> Iterator[Task]:
    manner, tasks = required_manner(stage, attempt), []
    for case in (case for suite in stage.specification.suites for case in suite.cases):
        if (item := stage.coverage.items[case]).is_open:
            try:
                cues = cues_of(stage, case)
            except NoValue as error:
                item.give_up(str(error))
            else:
                tasks.append(Task("Running the suites", partial(_run, case, cues), manner))
    for _ in range(1 if attempt else stage.options.repeat):
        yield from tasks


def cues_of(stage: Stage, case: Case) -> list[Cue]:
    return [Cue(stage, step) for step in case.steps]


async def _run(case: Case, cues: list[Cue], errand: Errand) -> None:
    conversation = await errand.play_case(case, cues)
    errand.stage.coverage.cover(case, conversation.turns[-1])
