"""Values for one field that may turn a clause around, taken from the clause itself."""

import re
import string
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from certification.engine.values.valid import Builder, NoValue, draw, edges
from registry.descriptions.expressions.inference import step_of
from registry.descriptions.expressions.operators import as_list, is_number
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.moments import Moment
from registry.descriptions.values.shapes import (
    Many,
    Number,
    Shape,
    Temporal,
    Text,
    Value,
    per_shape,
)
from registry.descriptions.values.validity import violation

MOST_LENGTH = 10_000
MOST_ITEMS = 200
ALPHABETS = (string.ascii_lowercase, string.ascii_uppercase, string.digits)

# How far the clause's left side would exceed its right, were the field to hold this value.
Gap = Callable[[Value], Decimal | None]


@dataclass
class Candidates:
    """`known` are the values of the clause's parts that do not depend on this field."""

    known: list[Value]
    gap: Gap
    patterns: list[str]
    has_mod: bool
    random: Random

    def aimed(self, shape: Shape, current: Value) -> Iterator[Value]:
        """Some may be invalid; the caller checks."""
        with suppress(NoValue):
            for each in self.known:
                whole = isinstance(shape, Many)
                yield from (typed(shape, item) for item in ([each] if whole else as_list(each)))
            current = draw(shape, self.random) if current is None else current
            if shape.enumeration is None:
                yield from self._computed(shape, current)

    def blind(self, shape: Shape, _current: Value) -> Iterator[Value]:
        with suppress(NoValue):
            yield None
            yield from edges(shape)
            yield from (draw(shape, self.random) for _ in range(4))

    def _computed(self, shape: Shape, current: Value) -> Iterator[Value]:
        if isinstance(shape, Number) and is_number(current):
            step = step_of(shape)
            for number in self._around(Decimal(current), step, lambda each: each):
                yield typed(shape, number)
            # A remainder cannot be extrapolated, but repeats soon.
            for modulus in filter(None, self._whole_numbers(MOST_LENGTH)) if self.has_mod else ():
                yield from (current - current % modulus + each for each in self._whole_numbers(99))
                yield from (current - current % modulus + each for each in (0, modulus))
        elif isinstance(shape, Temporal) and isinstance(current, Moment):
            yield from self._around(current.position, Decimal(1), current.moved_to)
        elif isinstance(shape, Text):
            yield from self._texts(shape, str(current))
        elif isinstance(shape, Many) and isinstance(current, list):
            yield from self._lists(shape, current)

    def _around(
        self, start: Decimal, step: Decimal, make: Callable[[Decimal], Value]
    ) -> Iterator[Value]:
        """Finds where the gap closes by drawing a line through two points."""
        here, there = self.gap(make(start)), self.gap(make(start + step))
        if here is None or there is None or here == there:
            return
        steps = (start / step - here / (there - here)).to_integral_value()
        for offset in (0, -1, 1):
            yield make((steps + offset) * step)
        reach = max(int(abs(steps)) // 2, 2) if step != 1 or make(start) == start else 30
        for side in (-1, 1):
            yield make((steps + side * self.random.randint(1, reach)) * step)

    def _texts(self, shape: Text, current: str) -> Iterator[Value]:
        yield from _near_misses(current, self.random)
        for pattern in self.patterns:
            with suppress(NoValue, re.error):
                yield draw(_narrowed(shape, pattern, None), self.random)
        most = MOST_LENGTH if shape.max_length is None else min(shape.max_length, MOST_LENGTH)
        for length in self._sizes(1, lambda size: "a" * size, most):
            padded = current[:length].strip().ljust(length, "a")
            with suppress(NoValue):
                if violation(shape, padded) and length >= shape.min_length:
                    padded = draw(_narrowed(shape, None, length), self.random)
                yield padded

    def _lists(self, shape: Many, current: list[Value]) -> Iterator[Value]:
        def resized(size: int) -> list[Value]:
            return Builder(self.random).items(shape, size, current[:size])

        most = min(shape.max_items or MOST_ITEMS, MOST_ITEMS)
        yield from map(resized, self._sizes(len(current), resized, most))
        for member in (typed(shape.item, item) for each in self.known for item in as_list(each)):
            yield [*current, member]
            yield [member, *current[1:]]
            yield [item for item in current if item != member]
        if isinstance(item := shape.item, Number):
            sizes = {len(current), shape.min_items, min(most, 20), 1, 2}
            for total in self._around(Decimal(0), step_of(item), lambda each: [each]):
                yield from (_shared_out(item, total[0], size) for size in sorted(sizes) if size)

    def _sizes(self, start: int, make: Callable[[int], Value], most: int) -> list[int]:
        here, there = self.gap(make(start)), self.gap(make(start + 1))
        closing = []
        if here is not None and there is not None and abs(there - here) == 1:
            closing = [int(start - here / (there - here))]
        sizes = {size + offset for size in closing for offset in (0, -1, 1)}
        return sorted(size for size in sizes if 0 <= size <= most)

    def _whole_numbers(self, most: int) -> list[int]:
        return [each for each in self.known if type(each) is int and 0 <= each <= most]


def _near_misses(text: str, random: Random) -> Iterator[str]:
    """What a comparison that stops early or ignores case would take for this text."""
    if text:
        yield from (text[:-1], text + text[-1], text.swapcase())
        for place in sorted({0, len(text) - 1, *random.choices(range(len(text)), k=6)}):
            alphabet = next((each for each in ALPHABETS if text[place] in each), ALPHABETS[0])
            other = random.choice(alphabet.replace(text[place], ""))
            yield text[:place] + other + text[place + 1 :]


def _shared_out(item: Number, total: Decimal, size: int) -> list[Value]:
    step = step_of(item)
    share, extra = divmod(int(total / step), size)
    return [typed(item, (share + (index < extra)) * step) for index in range(size)]


@per_shape
def _narrowings(_shape: Text) -> dict[tuple[str | None, int | None], Text]:
    """Kept, because finding a shape's first values is the costly part of drawing from it."""
    return {}


def _narrowed(shape: Text, pattern: str | None, length: int | None) -> Text:
    known = _narrowings(shape)
    if (pattern, length) not in known:
        if length is None:
            patterns = (*shape.patterns, re.compile(rf"\A(?:{pattern})\Z"))
            known[pattern, length] = replace(shape, patterns=patterns, examples=())
        else:
            known[pattern, length] = replace(shape, min_length=length, max_length=length)
    return known[pattern, length]
