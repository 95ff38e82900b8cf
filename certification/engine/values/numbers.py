"""Numbers, as whole multiples of the step that their shape allows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from random import Random

from certification.engine.values.source import Source
from registry.descriptions.values.shapes import Number, Value

EXACT = Context(prec=2_000)
MODERATE = 1_000
LARGE = 1_000_000
WIDEST_BOUND = 2**64  # the built-in integer types end here
SINGLE_PRECISION_DIGITS = 6
PORTABLE_DIGITS = 18


@dataclass(frozen=True, slots=True)
class Grid:
    """The values `step` times `low` to `high`. None is no bound."""

    step: Decimal
    low: int | None
    high: int | None

    def nearest(self, number: int) -> int:
        return self.clamped(math.ceil(number / Fraction(self.step)))

    def clamped(self, index: int) -> int:
        index = index if self.low is None else max(index, self.low)
        return index if self.high is None else min(index, self.high)


class Numbers(Source[Number]):
    def __init__(self, shape: Number) -> None:
        super().__init__(shape)
        steps = _steps(shape)
        grids = (_grid(shape, step) for step in steps)
        roomy = (g for g in grids if g.low is None or g.high is None or g.low <= g.high)
        self.grid = grid = next(roomy, None) or _grid(shape, steps[0])
        start = grid.nearest(1)
        reach = max(math.ceil(MODERATE / grid.step), 10)
        self.usual = (
            grid.clamped(start if start > 0 else start - reach),
            grid.clamped(start + reach),
        )
        if self.usual[0] == self.usual[1]:
            self.usual = grid.clamped(start - reach), start

    def at(self, index: int) -> int | Decimal:
        number = EXACT.multiply(self.grid.step, index)
        if self.shape.fraction_digits == 0:
            return int(number)
        return Decimal(int(number)) if number == int(number) else number

    def landmarks(self) -> Iterator[Value]:
        grid = self.grid
        yield self.at(grid.nearest(1))
        bounds = [
            self.at(end + inward * steps)
            for steps in (0, 1)
            for end, inward in ((grid.low, 1), (grid.high, -1))
            if end is not None
        ]
        yield from filter(self._is_portable, bounds)
        yield from (self.at(grid.nearest(number)) for number in (0, -1))
        yield self.at(grid.clamped(grid.nearest(1) + 1))
        if grid.high is None:
            yield self.at(grid.nearest(LARGE))

    def ordinary(self, random: Random) -> Value:
        low, high = self.usual
        if low > high:
            return None
        # Small numbers are the likeliest to mean something to a service.
        if low > 0 and random.random() < 0.5:
            high = low + (high - low) // 20
        return self.at(random.randint(low, high))

    def _is_portable(self, number: int | Decimal) -> bool:
        if not -WIDEST_BOUND <= number <= WIDEST_BOUND:
            return False
        most = SINGLE_PRECISION_DIGITS if self.shape.floating else PORTABLE_DIGITS
        return isinstance(number, int) or len(number.normalize(EXACT).as_tuple().digits) <= most


def _steps(shape: Number) -> list[Decimal]:
    """The natural step, then others for a range that holds no multiple of it."""
    places = shape.fraction_digits
    if shape.multiple_of:
        scaled = Fraction(shape.multiple_of) * 10 ** (places or 0)
        return [shape.multiple_of * (1 if places is None else scaled.denominator)]
    if places is None:
        ends = (end for end in (shape.minimum, shape.maximum) if end is not None)
        needed = [len(format(end.normalize(EXACT), "f").partition(".")[2]) for end in ends]
        usual, places = max([2, *needed]), 40
    else:
        usual = places
    usual = min(usual, 6, (shape.total_digits or 7) - 1)
    order = [*range(usual, -1, -1), *range(usual + 1, min(places, 40) + 1)]
    steps = [Decimal(1).scaleb(-each) for each in order]
    # Quarters are the same number in binary as in decimal.
    return [Decimal("0.25"), *steps] if shape.floating and usual == 2 else steps


def _grid(shape: Number, step: Decimal) -> Grid:
    lows, highs = [], []
    if shape.minimum is not None and shape.minimum.is_finite():
        ratio = Fraction(shape.minimum) / Fraction(step)
        lows.append(math.floor(ratio) + 1 if shape.exclusive_minimum else math.ceil(ratio))
    if shape.maximum is not None and shape.maximum.is_finite():
        ratio = Fraction(shape.maximum) / Fraction(step)
        highs.append(math.ceil(ratio) - 1 if shape.exclusive_maximum else math.floor(ratio))
    if shape.total_digits is not None:
        units = int(step.scaleb(max(-int(step.as_tuple().exponent), 0)))
        widest = (10 ** min(shape.total_digits, PORTABLE_DIGITS) - 1) // units
        lows.append(-widest)
        highs.append(widest)
    return Grid(step, max(lows, default=None), min(highs, default=None))
