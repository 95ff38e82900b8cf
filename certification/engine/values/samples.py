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
SOAP_HEADERS = "header"  # requests that differ only here are shown last


def samples(binding: Binding, operation: Operation, count: int, seed: int = 0) -> list[Fields]:
    """The simplest request, then fuller ones, then random ones. They differ while they can.

    Raises `NoValue`, with the validator's complaint, when no valid request is found.
    """
    random = Random(f"{seed} {operation.name}")
    found: dict[bytes, Fields] = {}
    with_headers: dict[bytes, Fields] = {}
    complaint = ""
    for inputs in _candidates(operation.request, count, random):
        if breach := binding.breach(operation, inputs):
            complaint = complaint or breach
            continue
        # Compared as written, since an absent list and an empty one may be the same request.
        body = {name: value for name, value in inputs.items() if name != SOAP_HEADERS}
        found.setdefault(binding.sample(operation, body)[1], inputs)
        with_headers.setdefault(binding.sample(operation, inputs)[1], inputs)
        if len(found) == count:
            break
    if not found:
        raise NoValue(complaint or "its schema seems to admit no value")
    different = list(found.values())
    if len(different) < count:
        different += [each for each in with_headers.values() if each not in different]
    return [different[index % len(different)] for index in range(count)]


def _candidates(record: Record, count: int, random: Random) -> Iterator[Fields]:
    with suppress(NoValue):
        yield from islice(partitions(record, random), 2)
    for _ in range(count * 2 + SPARE_TRIES if record.fields else 0):
        with suppress(NoValue):
            yield draw(record, random)
