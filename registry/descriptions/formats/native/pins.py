"""The keys that pin a step's whole answer: reads them, and writes them back."""

from collections.abc import Iterable
from typing import Any

from registry.descriptions.expressions.parser import Names
from registry.descriptions.formats.native.entries import Entry
from registry.descriptions.model.suite import Deadline, Pin
from registry.descriptions.values.paths import parse_path

PIN_KEYS = ("answer", "status", "ignore", "unordered", "soft")


def read_pin(step: Entry, names: Names, soft: tuple[str, ...]) -> Pin | None:
    """`soft` are the fields that the suite chooses for this step's operation."""
    if "answer" not in step.values:
        for key in PIN_KEYS:
            if key in step:
                step.refuse(key, f"'{key}' goes with an 'answer', which this step lacks.")
        return None
    if isinstance(step.values.get("ignore"), dict):
        reasons = step.entry("ignore")
        ignore = {name: reasons.text(name) for name in reasons.values}
    else:
        ignore = dict.fromkeys(step.texts("ignore"), "")
    _check_fields(step, "ignore", ignore)
    if "soft" in step:
        soft = read_fields(step, "soft")
    elif "fault" in step:
        soft = ()
    return Pin(
        answer=step.value("answer", names),
        status=_number(step, "status", range(100, 600), "an HTTP status, such as 201"),
        ignore=ignore,
        unordered=read_fields(step, "unordered"),
        soft=soft,
    )


def read_fields(entry: Entry, key: str) -> tuple[str, ...]:
    _check_fields(entry, key, fields := entry.texts(key))
    return fields


def read_deadline(step: Entry, calls_before: int) -> Deadline | None:
    if "deadline" not in step:
        return None
    entry = step.entry("deadline", ("call", "seconds"))
    entry.require("call", "seconds")
    call = _number(entry, "call", range(1, calls_before + 1), "the number of an earlier call")
    return Deadline(call or 1, entry.seconds("seconds") or 0)


def pin_extras(pin: Pin, suite_soft: tuple[str, ...]) -> dict[str, Any]:
    """All of a pin's keys but `answer`, as plain data."""
    ignore = pin.ignore if any(pin.ignore.values()) else list(pin.ignore)
    keys = {"status": pin.status, "ignore": ignore, "unordered": list(pin.unordered)}
    own_soft = {} if pin.soft == suite_soft else {"soft": list(pin.soft)}
    return {key: value for key, value in keys.items() if value} | own_soft


def _check_fields(entry: Entry, key: str, fields: Iterable[str]) -> None:
    for name in fields:
        if parse_path(name)[:1] != ("result",):
            entry.refuse(key, f"a field of the answer starts with 'result'. Write 'result.{name}'.")


def _number(entry: Entry, key: str, allowed: range, what: str) -> int | None:
    if key not in entry:
        return None
    if type(value := entry.values[key]) is not int or value not in allowed:
        entry.refuse(key, f"'{key}' is {what}, not '{value}'.")
    return value
