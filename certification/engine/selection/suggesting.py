"""Finds an input that tells apart mappings which the examples cannot."""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from random import Random

from certification.engine.selection.results import Suggestion, Trying
from certification.engine.selection.signatures import leaves_of
from certification.engine.selection.trials import Trials
from certification.engine.selection.wrappers import Wrapper
from certification.engine.values.valid import NoValue, draw
from registry.descriptions.expressions.nodes import Constant
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.suite import Case, Step
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import field_at, overlap
from registry.descriptions.values.shapes import Number, Shape, Value
from registry.descriptions.values.validity import violation

TELLING_NUMBERS = (7, 3, 12, 5, 19, 11, 23, 2)
TRIES = 2
MOST_RIVALS = 4


def suggestion(
    trials: Trials, name: str, cases: list[Case], rivals: list[Wrapper]
) -> Generator[Trying, None, Suggestion]:
    """Puts unequal values into an example, and asks each rival."""
    case = min(
        (each for each in cases if any(step.call == name for step in each.steps)),
        key=lambda each: (any(step.fault for step in each.steps), len(each.steps)),
    )
    at = next(index for index, step in enumerate(case.steps) if step.call == name)
    between, calls = [str(each[name]) for each in rivals], []
    for attempt in range(TRIES):
        step = _varied(case.steps[at], trials.stage.operations[name], attempt)
        probe = Case(place=case.place, name=f"{name} probe", script=(*case.steps[:at], step))
        answers = {}
        for text, wrapper in zip(between[:MOST_RIVALS], rivals, strict=False):
            ruling = yield from trials.play(probe, wrapper)
            if ruling.outcome != "undecided" and ruling.steps > at:
                answers[text] = ruling.answer
                calls.append(ruling.call)
        if len(set(answers.values())) > 1:
            return Suggestion(between, calls[-1], answers)
    return Suggestion(between, next(iter(calls), ""), {})


def _varied(step: Step, operation: Operation, attempt: int) -> Step:
    """Values that come from earlier answers or from parameters stay."""
    fed = [path for path, node in step.inputs.items() if node.references]
    inputs, used, random = dict(step.inputs), list[Value](), Random(attempt)
    for leaf in leaves_of(operation.request):
        field = field_at(operation.request, leaf.path)
        is_given = leaf.required or any(overlap(leaf.path, path) for path in step.inputs)
        if field and is_given and not any(overlap(leaf.path, path) for path in fed):
            given = step.inputs.get(leaf.path)
            kept = [given.value] if isinstance(given, Constant) and not attempt else []
            values = _values(field.shape, kept, random, attempt)
            if (value := next((each for each in values if each not in used), None)) is not None:
                used.append(value)
                inputs[leaf.path] = Constant(value)
    return replace(step, inputs=inputs, expect=(), set={}, fault=None, pin=None)


def _values(shape: Shape, given: list[Value], random: Random, attempt: int) -> Iterator[Value]:
    """The example's own text comes first, since a service may know no made-up one."""
    numbers = TELLING_NUMBERS[:: -1 if attempt else 1] if isinstance(shape, Number) else ()
    with suppress(NoValue):
        for each in chain(numbers, given, (draw(shape, random) for _ in range(5))):
            if not violation(shape, value := typed(shape, each)):
                yield value
