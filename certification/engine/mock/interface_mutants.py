"""Interface mutation: faults in the values that pass into and out of an operation.

Every changed message still fits its schema, since the interface alone would catch any other.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import TypeAlias

from certification.engine.bindings.serving import Heard
from certification.engine.mock.behaviour import Behaviour, Reaction
from certification.engine.mock.mutants import Mutant
from certification.engine.mock.results import with_value
from certification.engine.values.valid import edges
from registry.descriptions.expressions.inference import step_of
from registry.descriptions.expressions.operators import add, equal, subtract
from registry.descriptions.model.interface import Operation
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import Path, fields_of, path_text, value_at
from registry.descriptions.values.shapes import Field, Many, Number, Record, Shape, Temporal, Value

DEPTH = 3
MOST_FIELDS = 40  # of one message

Change: TypeAlias = Callable[[Shape, Value], Value]


def interface_mutants(specification: Specification) -> Iterator[Mutant]:
    tokens = {path for each in specification.protocols for path in each.tokens}
    for operation in specification.interface.operations.values():
        if operation.defect:
            continue
        name, place = operation.name, operation.place
        for phrase, change in _changes(operation.request, "input", tokens):
            distortion = partial(_mishearing, operation, change)
            yield Mutant("input", f"{name} reads {phrase}.", place, name, distortion=distortion)
        for phrase, change in _changes(operation.response, "result", set()):
            distortion = partial(_misanswering, operation, change)
            yield Mutant("result", f"{name} gives {phrase}.", place, name, distortion=distortion)


def _mishearing(operation: Operation, change: Change, right: Behaviour) -> Behaviour:
    def behave(heard: Heard, now: float) -> Reaction:
        called = heard.responder.operation
        if called.name == operation.name:
            heard = heard._replace(inputs=change(called.request, heard.inputs))
        return right(heard, now)

    return behave


def _misanswering(operation: Operation, change: Change, right: Behaviour) -> Behaviour:
    def behave(heard: Heard, now: float) -> Reaction:
        reaction = right(heard, now)
        form = reaction.form
        if heard.responder.operation.name != operation.name or form.fault or not form.shape:
            return reaction
        return reaction._replace(result=change(form.shape, reaction.result))

    return behave


def _changes(shape: Shape | None, root: str, spared: set[Path]) -> Iterator[tuple[str, Change]]:
    whole = [((), Field(name="", shape=shape))] if shape and not fields_of(shape) else []
    found = [*whole, *_fields(shape, ())][:MOST_FIELDS]
    leaves = {p: f for p, f in found if p not in spared and not isinstance(f.shape, Record)}
    names = {path: path_text((root, *path)) for path, _ in found}
    for path, field in leaves.items():
        for phrase, alter in _alterations(field):
            yield f"{names[path]} {phrase}", partial(_altered, path, alter)
    swapped: set[Path] = set()
    for one, other in combinations(leaves, 2):
        if type(leaves[one].shape) is type(leaves[other].shape) and one not in swapped:
            swapped.add(one)
            yield f"{names[one]} and {names[other]} swapped", partial(_swapped, one, other)


def _fields(shape: Shape | None, path: Path) -> Iterator[tuple[Path, Field]]:
    if len(path) >= DEPTH:
        return
    inner: list[tuple[str | int, Field]] = [*fields_of(shape).items()]
    if isinstance(shape, Many):
        inner.append((0, Field(name="", shape=shape.item)))
    for key, field in inner:
        yield (*path, key), field
        yield from _fields(field.shape, (*path, key))


def _alterations(field: Field) -> Iterator[tuple[str, Callable[[Value], Value]]]:
    shape = field.shape
    if isinstance(shape, Many):
        yield "without its last item", lambda items: items[:-1]
    elif isinstance(shape, Number | Temporal) and shape.enumeration is None:
        step = step_of(shape)
        yield "one step too high", lambda value: add(value, step)
        yield "one step too low", lambda value: subtract(value, step)
    else:
        yield "as another value", partial(_another, shape)
    if not (field.required or isinstance(shape, Many)):
        yield "as absent", lambda _value: None


def _another(shape: Shape, value: Value) -> Value:
    known = edges(shape)
    at = next((index for index, each in enumerate(known) if equal(each, value)), -1)
    return known[(at + 1) % len(known)] if known else value


def _altered(path: Path, alter: Callable[[Value], Value], shape: Shape, message: Value) -> Value:
    value = value_at(message, path)
    return message if value is None else with_value(shape, message, path, alter(value))


def _swapped(one: Path, other: Path, shape: Shape, message: Value) -> Value:
    first, second = value_at(message, one), value_at(message, other)
    swapped = with_value(shape, with_value(shape, message, one, second), other, first)
    is_whole = equal(value_at(swapped, one), second) and equal(value_at(swapped, other), first)
    return swapped if is_whole else message
