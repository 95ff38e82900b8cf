"""Valid requests to show, each confirmed by the binding's own validator."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from certification.engine.bindings.base import Binding
from certification.engine.values.partitions import partitions
from certification.engine.values.valid import NoValue, draw, simplest, with_gaps
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.shapes import Fields, Record, Value

SPARE_TRIES = 60
SOAP_HEADERS = "header"  # requests that differ only here are shown last


def samples(
    binding: Binding,
    operation: Operation,
    count: int,
    seed: int = 0,
    fill: Callable[[Fields], Fields] | None = None,
) -> list[Fields]:
    """The simplest request, then fuller ones, then random ones. They differ while they can.

    `fill` puts the provider's values into each.
    Raises `NoValue`, with the validator's complaint, when no valid request is found.
    """
    random = Random(f"{seed} {operation.name}")
    found: dict[bytes, Fields] = {}
    with_headers: dict[bytes, Fields] = {}
    complaint = ""
    candidates = _candidates(operation.request, count, random, may_lack=fill is not None)
    for inputs in _blank_ones_last(map(fill, candidates) if fill else candidates):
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


def _candidates(record: Record, count: int, random: Random, may_lack: bool) -> Iterator[Fields]:
    try:
        yield simplest(record)
    except NoValue:
        if not may_lack:
            raise
        yield with_gaps(record)
    with suppress(NoValue):
        yield from islice(partitions(record, random), 1, 2)
    for _ in range(count * 2 + SPARE_TRIES if record.fields else 0):
        with suppress(NoValue):
            yield draw(record, random)


def _blank_ones_last(candidates: Iterator[Fields]) -> Iterator[Fields]:
    """An empty `<token/>` is valid, but shows a reader nothing. The simplest stays first."""
    yield from islice(candidates, 1)
    blank = []
    for each in candidates:
        if _holds_blank(each):
            blank.append(each)
        else:
            yield each
    yield from blank


def _holds_blank(value: Value) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_blank, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and not value.strip()
