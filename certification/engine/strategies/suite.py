"""The `suite` strategy: every written case."""

from collections.abc import Iterator
from functools import partial

from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.strategies.routes import required_manner
from certification.engine.suites.cue import Cue
from certification.engine.values.valid import NoValue
from certification.engine.verdicts.coverage import Item
from registry.descriptions.literal.templates import params_in
from registry.descriptions.model.suite import Case
from registry.descriptions.wording import series

MOST_TIMINGS = 200


def expect(stage: Stage) -> None:
    disabled = []
    for suite in stage.specification.suites:
        for case in suite.cases:
            name = f"{suite.name}: {case.name}"
            if case.disabled:
                disabled.append(name)
                continue
            for secret in case.secrets.values():
                stage.signer.conceal(secret)
            last = case.steps[-1].call if case.steps else ""
            item = Item("case", name, last, case.requirement, case.level == "must")
            stage.coverage.expect(case, item)
            if obstacle := case.unrunnable or next(_obstacles(stage, case), ""):
                item.give_up(obstacle)
    if disabled:
        stage.findings.note(f"Disabled, and so not run: {series(disabled)}.")


def _obstacles(stage: Stage, case: Case) -> Iterator[str]:
    for step in case.steps:
        if obstacle := stage.repertoire.obstacle(
            stage.specification.interface.operations[step.call]
        ):
            yield f"it calls {step.call}, and {obstacle}"
        elif step.send:
            # It brings both bindings, which plain suites should not wait for.
            from certification.engine.suites.literal import messages

            if obstacle := messages.obstacle(stage.operations[step.call], step.send):
                yield obstacle
    for name in (name for action in case.script for name in params_in(action)):
        if name not in stage.options.params and name not in case.secrets:
            yield f"it needs a value for the parameter {name}"


def required(stage: Stage, attempt: int) -> Iterator[Task]:
    manner, tasks = required_manner(stage, attempt), []
    # Played again, a case that failed halfway would trip over what it left in the service.
    failed = {each.case for each in stage.findings.proven.values() if each.charge.level == "must"}
    for case in stage.specification.cases:
        item = stage.coverage.items.get(case)
        # A run that was resumed goes on with the repeats of a case that it has covered.
        if item and case not in failed and (item.is_open if attempt else not item.hopeless):
            try:
                cues = cues_of(stage, case)
            except NoValue as error:
                item.give_up(str(error))
            else:
                script = partial(_run, case, cues)
                tasks.append(Task("Running the suites", script, manner, len(case.steps)))
    for _ in range(1 if attempt else stage.options.repeat):
        yield from tasks


def cues_of(stage: Stage, case: Case) -> list[Cue]:
    return [Cue(stage, step) for step in case.steps]


async def _run(case: Case, cues: list[Cue], errand: Errand) -> None:
    conversation = await errand.play_case(case, cues)
    coverage = errand.stage.coverage
    coverage.cover(case, conversation.turns[-1])
    if len(seconds := coverage.items[case].seconds) < MOST_TIMINGS:
        seconds.append(round(sum(turn.response.seconds for turn in conversation.turns), 6))
