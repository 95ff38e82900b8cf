"""Valid requests to show, each confirmed by the binding's own validator."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from certification.engine.bindings.base import Binding
from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue, draw
from registry.descriptions.interface import Operation
from registry.descriptions.shapes import Fields, Record

SPARE_TRIES = 60


def samples(binding: Binding, operation: Operation, count: int, seed: int = 0) -> list[Fields]:
    """The simplest request, then fuller ones, then random ones. They differ while they can.

    Raises `NoValue`, with the validator's complaint, when no valid request is found.
    """
    random = Random(f"{seed} {operation.name}")
    found: dict[bytes, Fields] = {}
    complaint = ""
    for inputs in _candidates(operation.request, count, random):
        if breach := binding.breach(operation, inputs):
            complaint = complaint or breach
        else:
            found.setdefault(_essence(binding, operation, inputs), inputs)
        if len(found) == count:
            break
    if not found:
        raise NoValue(complaint or "its schema seems to admit no value")
    different = list(found.values())
    return [different[index % len(different)] for index in range(count)]


def _candidates(record: Record, count: int, random: Random) -> Iterator[Fields]:
    with suppress(NoValue):
        yield from islice(partitions(record, random), 2)
    for _ in range(count * 2 + SPARE_TRIES if record.fields else 0):
        with suppress(NoValue):
            yield draw(record, random)


def _essence(binding: Binding, operation: Operation, inputs: Fields) -> bytes:
    """An absent list and an empty one are different inputs, but the same request."""
    return binding.sample(operation, inputs)[1]
