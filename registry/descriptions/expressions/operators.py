"""What each operator and function of the expression language does to values."""

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Context, Decimal
from functools import reduce

from registry.descriptions.values.moments import Moment
from registry.descriptions.values.searching import fits
from registry.descriptions.values.shapes import Value
from registry.descriptions.values.validity import written

EXACT = Context(prec=100)
SINGLE_PRECISION = Decimal("2e-7")
MAX_INTEGER_BITS = 256
MAX_JOINED_LENGTH = 1_000_000
NUMBERS = (int, Decimal)


class Undefined(Exception):
    """The expression has no value here. That is never held against the service."""


def show(value: Value) -> str:
    """A value as an expression would spell it."""
    if value is None:
        return "null"
    if isinstance(value, str | Moment):
        return repr(str(value))
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {show(each)}" for key, each in value.items()) + "}"
    return written(value)


def is_number(value: Value) -> bool:
    return type(value) in NUMBERS


def truth(value: Value) -> bool:
    if value is True or value is False or value is None:
        return bool(value)
    raise Undefined(f"{show(value)} is neither true nor false")


def _like(text: Value, model: Value) -> Value:
    """Literals and parameters are text until they meet a date, a number or a flag."""
    if isinstance(text, str):
        with suppress(ValueError, ArithmeticError):
            if isinstance(model, Moment):
                return Moment.parse(model.kind, text)
            if isinstance(model, bool):
                return {"true": True, "false": False}.get(text, text)
            if is_number(model) and (number := Decimal(text)).is_finite():
                return number
    return text


def equal(left: Value, right: Value) -> bool:
    if (kind := type(left)) is type(right):
        if kind is list:
            return len(left) == len(right) and all(map(equal, left, right))
        if kind is dict:
            return all(equal(left.get(key), right.get(key)) for key in left.keys() | right.keys())
        return bool(left == right)
    if left is None or right is None:
        return bool(left == [] or right == [])  # a list that is absent from a message is empty
    left, right = _like(left, right), _like(right, left)
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def about_equal(left: Value, right: Value) -> bool:
    """Equality for what the service may have computed in floating point."""
    if equal(left, right):
        return True
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(about_equal, left, right))
    if not all(is_number(each) and Decimal(each).is_finite() for each in (left, right)):
        return False
    return bool(abs(left - right) <= max(abs(left), abs(right), 1) * SINGLE_PRECISION)


def _ordering(compare: Callable[[Value, Value], bool]) -> Callable[[Value, Value], bool]:
    def ordered(left: Value, right: Value) -> bool:
        if left is None or right is None:
            return False
        if type(left) is not type(right):
            left, right = _like(left, right), _like(right, left)
        if isinstance(left, Moment) and isinstance(right, Moment) and left.kind != right.kind:
            raise Undefined(f"a {left.kind} cannot be compared with a {right.kind}")
        try:
            return compare(left, right)
        except (TypeError, ArithmeticError) as error:
            raise Undefined(f"{show(left)} cannot be compared with {show(right)}") from error

    return ordered


def _arithmetic(
    exact: Callable[[Value, Value], Value], whole: Callable[[int, int], int] | None = None
) -> Callable[[Value, Value], Value]:
    def calculate(left: Value, right: Value) -> Value:
        if whole and type(left) is int and type(right) is int:
            result = whole(left, right)
            return result if result.bit_length() < MAX_INTEGER_BITS else exact(left, right)
        if left is None or right is None:
            return None
        try:
            return exact(_like(left, 0), _like(right, 0))
        except ArithmeticError:
            return None
        except TypeError as error:
            raise Undefined(f"no arithmetic joins {show(left)} and {show(right)}") from error

    return calculate


_plus = _arithmetic(EXACT.add, operator.add)
_minus = _arithmetic(EXACT.subtract, operator.sub)


def add(left: Value, right: Value) -> Value:
    if isinstance(left, list) or isinstance(right, list):
        return _bounded(as_list(left) + as_list(right))
    if isinstance(left, str) and isinstance(right, str):
        return _bounded(left + right)
    if isinstance(left, Moment) and is_number(right):
        return left.moved_to(left.position + right)
    return _plus(left, right)


def subtract(left: Value, right: Value) -> Value:
    if isinstance(left, Moment) or isinstance(right, Moment):
        if isinstance(left, Moment) and is_number(right):
            return left.moved_to(left.position - right)
        left, right = _like(left, right), _like(right, left)
        if isinstance(left, Moment) and isinstance(right, Moment):
            return left.position - right.position
    return _minus(left, right)


def _bounded(joined: Value) -> Value:
    if len(joined) > MAX_JOINED_LENGTH:
        raise Undefined(f"the result is longer than {MAX_JOINED_LENGTH:,}")
    return joined


def as_list(value: Value) -> list[Value]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _extreme(beats: Callable[[Value, Value], bool]) -> Callable[..., Value]:
    def extreme(*values: Value) -> Value:
        items = [item for value in values for item in as_list(value)]
        return reduce(lambda a, b: b if beats(b, a) else a, items) if items else None

    return extreme


def _absolute(value: Value) -> Value:
    return subtract(0, value) if ORDERINGS["<"](value, 0) else value


def _matches(text: Value, pattern: Value) -> bool:
    try:
        return text is not None and fits(pattern, written(text))
    except (re.error, TypeError, OverflowError) as error:
        raise Undefined(f"{show(pattern)} is not a pattern: {error}") from error


def _unreadable(reason: Value) -> Value:
    raise Undefined(str(reason).removesuffix("."))


ORDERINGS = {
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
}
ARITHMETIC: dict[str, Callable[..., Value]] = {
    "+": add,
    "-": subtract,
    "*": _arithmetic(EXACT.multiply, operator.mul),
    "/": _arithmetic(EXACT.divide),
    "div": _arithmetic(EXACT.divide_int),
    "mod": _arithmetic(EXACT.remainder),
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    "size": lambda value: len(value if isinstance(value, str) else as_list(value)),
    "sum": lambda values: reduce(_plus, as_list(values), 0),
    "min": _extreme(ORDERINGS["<"]),
    "max": _extreme(ORDERINGS[">"]),
    "abs": _absolute,
    "matches": _matches,
    "unreadable": _unreadable,
}
