"""Types for command-line options."""

from argparse import ArgumentTypeError, _ActionsContainer
from collections.abc import Callable
from contextlib import suppress

Adds = _ActionsContainer  # a parser, or a group of its options


def positive(kind: type[int] | type[float], most: float = 1e12) -> Callable[[str], float]:
    def read(text: str) -> float:
        with suppress(ValueError):
            if 0 < (number := kind(text)) <= most:
                return number
        noun = "a whole number" if kind is int else "a number"
        raise ArgumentTypeError(f"'{text}' is not {noun} above 0 and up to {most:,.0f}")

    return read


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError("it takes the form NAME=VALUE")
    return name, value
