"""What every maker of scalar values has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import Generic, TypeVar

from certification.engine.values.patterns import Pen, writer_of
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import Particular, Scalar, Shape, Value
from registry.descriptions.values.validity import violation, written

S = TypeVar("S", bound=Shape)

EDGE_SHARE = 0.4
DRAW_TRIES = 8
SEARCH_TRIES = 400


class NoValue(Exception):
    """No valid value of the shape could be found. `fields` lead to it, the outermost first."""

    fields: tuple[str, ...] = ()

    def __str__(self) -> str:
        place = f", in the field '{'.'.join(self.fields)}'" if self.fields else ""
        return super().__str__() + place

    def within(self, name: str) -> None:
        self.fields = (name, *self.fields)

    @classmethod
    def of(cls, shape: Shape) -> "NoValue":
        return cls(f"no valid value could be found for {shape.name or 'one of its types'}")


def valid_among(shape: Shape, candidates: Iterable[Value]) -> list[Value]:
    kept: dict[str, Value] = {}
    for value in candidates:
        if value is not None and not violation(shape, value):
            kept.setdefault(repr(value), value)
    return list(kept.values())


class Source(ABC, Generic[S]):
    """Subclasses propose values; only those that fit the shape get out."""

    def __init__(self, shape: S) -> None:
        self.shape = shape
        self._awkward = shape.awkward if isinstance(shape, Particular) else None

    @abstractmethod
    def landmarks(self) -> Iterable[Value]:
        """Bounds and categories, the plainest first."""

    @abstractmethod
    def ordinary(self, random: Random) -> Value:
        """A moderate value, or None when this try found none."""

    def fits(self, value: Value) -> bool:
        if value is None or (self._awkward and self._awkward.search(written(value))):
            return False
        return not violation(self.shape, value)

    @cached_property
    def edges(self) -> list[Value]:
        if not (found := self._edges()) and self._awkward:
            self._awkward = None
            return self._edges()
        return found

    @cached_property
    def plainest(self) -> Value:
        """The first of the edges, without working out the others. None if there is none."""
        found = next(self._fitting_landmarks(), None)
        return next(iter(self.edges), None) if found is None else found

    def _fitting_landmarks(self) -> Iterator[Value]:
        examples = (typed(self.shape, each) for each in self.shape.examples)
        return filter(self.fits, chain(examples, self.landmarks()))

    def _edges(self) -> list[Value]:
        found = list(self._fitting_landmarks())
        return valid_among(self.shape, found or islice(filter(self.fits, self._search()), 2))

    def draw(self, random: Random) -> Value:
        if not self.edges:
            raise NoValue.of(self.shape)
        if random.random() >= EDGE_SHARE:
            for _ in range(DRAW_TRIES):
                if self.fits(value := self._attempt(random)):
                    return value
        return random.choice(self.edges)

    def _search(self) -> Iterator[Value]:
        random = Random(0)
        return (self._attempt(random) for _ in range(SEARCH_TRIES))

    def _attempt(self, random: Random) -> Value:
        if isinstance(self.shape, Scalar) and self.shape.patterns and random.random() < 0.7:
            writer = writer_of(random.choice(self.shape.patterns))
            length = self.length_for(writer.least, writer.most, random)
            return typed(self.shape, writer.write(length, Pen(random, False, {})))
        return self.ordinary(random)

    def length_for(self, least: int, most: int, random: Random) -> int:
        return random.randint(least, max(least, min(most, least + 10)))


class Listed(Source[Shape]):
    """An enumeration, a flag, or what stands in for any value."""

    def __init__(self, shape: Shape, values: tuple[Value, ...]) -> None:
        super().__init__(shape)
        self.values = values

    def landmarks(self) -> Iterable[Value]:
        return self.values

    def ordinary(self, random: Random) -> Value:
        return random.choice(self.values) if self.values else None
