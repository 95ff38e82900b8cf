"""Identifiers that are valid, and that nothing in the service has."""

from contextlib import suppress
from itertools import islice
from random import Random

from certification.engine.values.valid import NoValue, draw, edges
from registry.descriptions.values.shapes import Number, Shape, Text, Value
from registry.descriptions.values.validity import violation

LARGEST = 2**31 - 1  # fits every stack's plain integer
LETTERS = "abcdefghijklmnopqrstuvwxyz"
LENGTH = 16
TRIES = 30


def stranger(shape: Shape, random: Random) -> Value:
    """Services count their ids from 1, and documents' examples may be real, so both are avoided."""
    if isinstance(shape, Number) and shape.enumeration is None:
        top = LARGEST if shape.maximum is None else min(int(shape.maximum), LARGEST)
        if not violation(shape, number := top - random.randint(1, max(top // 10, 1))):
            return number
    if isinstance(shape, Text) and shape.enumeration is None:
        length = min(max(LENGTH, shape.min_length), shape.max_length or LARGEST)
        if not violation(shape, text := "".join(random.choices(LETTERS, k=length))):
            return text
        # A pattern's shortest matches are the likeliest to be in use.
        with suppress(NoValue):
            known = {*edges(shape), *map(str, shape.examples)}
            drawn = (draw(shape, random) for _ in range(TRIES))
            fresh = list(islice((each for each in drawn if each not in known), 3))
            return max(fresh or edges(shape) or [draw(shape, random)], key=len)
    return draw(shape, random)


def has_strangers(shape: Shape) -> bool:
    """Whether there are so many values that a random one is nobody's."""
    if shape.enumeration is not None:
        return False
    if isinstance(shape, Number):
        return shape.maximum is None or shape.maximum >= 10**8
    return isinstance(shape, Text) and (shape.max_length is None or shape.max_length >= 6)
