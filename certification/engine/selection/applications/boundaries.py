"""Step 2: the boundary values of both interfaces, judged by the schema alone."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from certification.engine.conversations.turns import Intent, Turn
from certification.engine.running.errand import Errand, Task
from certification.engine.running.stage import Stage
from certification.engine.selection.adapted import AdaptedBinding
from certification.engine.solving.composer import pinned
from certification.engine.solving.placing import placed
from certification.engine.strategies.routes import required_manner
from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue, edges, simplest
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import field_at
from registry.descriptions.values.shapes import Fields
from registry.descriptions.values.validity import violation

ACTIVITY = "Trying boundary values"
MOST_MESSAGES = 16  # of one operation, from each interface


def boundary_tasks(stage: Stage, binding: AdaptedBinding, turns: list[Turn]) -> Iterator[Task]:
    for operation in (
        each for name, each in stage.operations.items() if name in stage.repertoire.usable
    ):
        for number, message in enumerate(_messages(stage, binding, operation)):
            manner = required_manner(stage, 0, ACTIVITY, operation.name, number)
            yield Task(ACTIVITY, partial(_send, operation, message, turns), manner, 1)


def _messages(stage: Stage, binding: AdaptedBinding, operation: Operation) -> list[Fields]:
    """Valid on both sides. Those that differ only in the protocol's own inputs are one."""
    fixed = {path[0] for path in stage.planners[0].protocol.inputs if len(path) == 1}
    found: dict[str, Fields] = {}
    with suppress(NoValue):
        ours = partitions(operation.request, stage.random(ACTIVITY, operation.name))
        theirs = _at_the_candidates_bounds(binding, operation)
        for each in chain(islice(ours, MOST_MESSAGES), islice(theirs, MOST_MESSAGES)):
            if not (violation(operation.request, each) or binding.breach(operation, each)):
                found.setdefault(repr([p for p in each.items() if p[0] not in fixed]), each)
    return list(found.values())


def _at_the_candidates_bounds(binding: AdaptedBinding, operation: Operation) -> Iterator[Fields]:
    mapping, request = binding.wrapper[operation.name], operation.request
    offered = binding.candidate.operations[mapping.operation].request
    for move in mapping.inputs:
        field = field_at(offered, move.target)
        for value in edges(field.shape) if field and move.items is None else ():
            yield typed(request, placed(request, simplest(request), move.source, value))


async def _send(operation: Operation, message: Fields, turns: list[Turn], errand: Errand) -> None:
    """Where all cases share one state, the protocol must follow each call, and so judges it."""
    stage, dialogue = errand.stage, (await errand.begin()).dialogue
    pins = dialogue.lent_pins(operation)
    message = pinned(operation.request, message, pins)
    message = stage.planners[0].composer.with_strange_tokens(
        operation, message, pins, errand.random
    )
    intent, request = Intent(operation, message), stage.binding.encode(operation, message)
    try:
        if stage.side_by_side:
            await dialogue.exchange(intent, request, stage.mentions.faults(operation))
        else:
            await dialogue.say(intent, request)
    finally:
        turns += dialogue.turns
