"""What every generated client has: its fault, its conversions, and its run as a program."""

import argparse
import math
import sys
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "int": lambda value: int(value) if value == int(value) else value,
    "float": float,
    "Decimal": lambda value: Decimal(str(value)),
    "date": lambda value: date.fromisoformat(str(value)[:10]),
    "datetime": lambda value: datetime.fromisoformat(str(value)),
    "time": lambda value: time.fromisoformat(str(value)),
}


class Fault(Exception):
    """The service refused a call. `names` are the required interface's faults that it may mean."""

    def __init__(self, message: str, names: Sequence[str]) -> None:
        super().__init__(message)
        self.names = tuple(names)


def converted(value: Any, form: Any, is_result: bool = False) -> Any:
    """A form is the name of a type, or a list or dict of forms. A result lacks no list."""
    if isinstance(form, list):
        return [converted(item, form[0], is_result) for item in value or ()]
    if isinstance(form, dict) and isinstance(value, dict):
        lists = [name for name, each in form.items() if is_result and isinstance(each, list)]
        fields = dict.fromkeys(lists) | value
        return {name: converted(each, form.get(name), is_result) for name, each in fields.items()}
    convert = CONVERSIONS.get(form) if isinstance(form, str) else None
    return convert(value) if convert and value is not None else value


def same(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, dict) and isinstance(other, dict):
        return all(same(one.get(name), other.get(name)) for name in one.keys() | other.keys())
    if isinstance(one, float) or isinstance(other, float):
        numbers = all(isinstance(each, (int, float, Decimal)) for each in (one, other))
        return numbers and math.isclose(one, other, rel_tol=2e-7, abs_tol=2e-7)
    return bool(one == other)


def picked(value: Any, path: Sequence[Any]) -> Any:
    """None where the path leads nowhere. A name after a list is read from each item."""
    for key in path:
        if isinstance(value, list) and isinstance(key, int):
            value = value[key] if key < len(value) else None
        elif isinstance(value, list):
            value = [item[key] for item in value if key in item]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def expect(holds: bool, text: str, result: Any) -> None:
    if not holds:
        raise AssertionError(f"expected {text}, but the answer was {result!r}")


def refused(name: str, call: Callable[[], object]) -> None:
    try:
        result = call()
    except Fault as fault:
        expect(name == "any" or name in fault.names, f"the fault {name}", fault)
    else:
        expect(False, f"the fault {name}", result)


def main(client: Callable[[str], Any], cases: Sequence[Any], endpoint: str) -> int:
    """Each case is its name, its function, and whether it is free of side effects."""
    parser = argparse.ArgumentParser(description="Plays the exhaustive suite through the client.")
    parser.add_argument("--endpoint", default=endpoint, required=not endpoint, metavar="URL")
    parser.add_argument("--allow-side-effects", action="store_true", help="beyond loopback")
    arguments = parser.parse_args()
    is_local = urlsplit(arguments.endpoint).hostname in ("127.0.0.1", "::1", "localhost")
    allowed = [each for each in cases if each[2] or is_local or arguments.allow_side_effects]
    failed = 0
    for name, case, _ in allowed:
        try:
            case(client(arguments.endpoint))
        except (AssertionError, Fault) as error:
            failed += 1
            print(f"{name!r} failed: {error!r}")
        except OSError as error:
            print(f"The service gave no usable answer: {error!r}", file=sys.stderr)
            return 3
    print(f"{len(allowed) - failed} of {len(cases)} cases passed.")
    if len(allowed) < len(cases):
        print(f"{len(cases) - len(allowed)} have side effects, and need --allow-side-effects.")
    return 1 if failed else 0 if cases and len(allowed) == len(cases) else 3
