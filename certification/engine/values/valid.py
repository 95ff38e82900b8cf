"""Valid values of any shape: the simplest, a random one, and those at its edges."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any, TypeVar

from certification.engine.values.numbers import Numbers
from certification.engine.values.source import Listed, NoValue, Source, valid_among
from certification.engine.values.texts import Texts
from certification.engine.values.times import Times
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import (
    Field,
    Fields,
    Flag,
    Group,
    Many,
    Number,
    OneOf,
    Record,
    Shape,
    Temporal,
    Text,
    Value,
    is_restricted,
    names_in,
    per_shape,
)
from registry.descriptions.values.validity import violation

__all__ = ["NoValue", "draw", "edges", "shared_simplest", "simplest", "with_gaps"]

T = TypeVar("T")

MOST_ITEMS = 50  # a maximum beyond this is not approached
MOST_ITEMS_NEEDED = 10_000
DRAW_BUDGET = 60  # values in one draw, after which only what is required is added
DRAW_DEPTH = 6
DEEPEST = 60
TRIES = 40


def simplest(shape: Shape) -> Value:
    """The document's own example, else the least that is required."""
    return Builder().simplest(shape)


def with_gaps(record: Record) -> Fields:
    """The simplest message, with null in the fields for which no value can be found."""
    return Builder(leaves_gaps=True).least(record.content)


def draw(shape: Shape, random: Random) -> Value:
    return Builder(random).draw(shape)


@per_shape
def shared_simplest(shape: Shape) -> Value:
    """For those who ask again and again, and never change it in place."""
    return simplest(shape)


def edges(shape: Shape) -> list[Value]:
    """The bounds and categories of this shape alone, simplest first."""
    if source := source_of(shape):
        return list(source.edges)
    makers: list[Callable[[], Value]] = [partial(simplest, shape)]
    if isinstance(shape, Many):
        makers += [partial(Builder().items, shape, count) for count in counts_of(shape)]
    elif isinstance(shape, OneOf):
        makers += [partial(simplest, each) for each in shape.alternatives]
    found = []
    for make in makers:
        with suppress(NoValue):
            found.append(make())
    return valid_among(shape, found + Builder().examples(shape))


@per_shape
def source_of(shape: Shape) -> Source[Any] | None:
    """None for a shape that is made of others."""
    if shape.enumeration is not None:
        return Listed(shape, shape.enumeration)
    if isinstance(shape, Text):
        return Texts(shape)
    if isinstance(shape, Number):
        return Numbers(shape)
    if isinstance(shape, Temporal):
        return Times(shape)
    if isinstance(shape, Record | Many | OneOf):
        return None
    return Listed(shape, (True, False) if isinstance(shape, Flag) else ("a", "b"))


@per_shape
def counts_of(shape: Many) -> list[int]:
    """Numbers of items worth trying, the plainest first."""
    low, high = shape.min_items, shape.max_items
    counts = [max(low, 1), low, low + 1, 2]
    if high is not None and high <= MOST_ITEMS:
        counts += [high, high - 1]
    fitting = (n for n in counts if n >= low and (high is None or n <= high))
    return list(dict.fromkeys(fitting)) or [low]


def first_found(options: Iterable[T], make: Callable[[T], Value]) -> Value:
    failure = NoValue("a choice offers nothing to choose")
    for option in options:
        try:
            return make(option)
        except NoValue as error:
            failure = error
    raise failure


class Builder:
    """Builds one message, within a budget and with no ID used twice."""

    def __init__(self, random: Random | None = None, leaves_gaps: bool = False) -> None:
        self._random = random
        self._leaves_gaps = leaves_gaps
        self._budget = DRAW_BUDGET
        self._open: list[Shape] = []
        self._ids: set[str] = set()
        self._drawn_depth = 0
        self._dead_ends = 0

    @property
    def random(self) -> Random:
        self._random = self._random or Random(0)
        return self._random

    def simplest(self, shape: Shape) -> Value:
        if source := source_of(shape):
            if source.plainest is None:
                raise NoValue.of(shape)
            return self.scalar(source, source.plainest)
        if shape.examples and (examples := self.examples(shape)):
            return examples[0]
        # Meeting a shape inside itself means that another branch must end the recursion.
        if shape in self._open[self._drawn_depth :] or len(self._open) > DEEPEST:
            self._dead_ends += 1
            raise NoValue.of(shape)
        return self._inside(shape, self._simplest_candidates(shape))

    def examples(self, shape: Shape) -> list[Value]:
        """The valid ones. A record's may leave out fields, as a body's leaves out parameters."""
        found = []
        for example in (typed(shape, each) for each in shape.examples):
            is_partial = isinstance(example, dict) and shape not in self._open
            if isinstance(shape, Record) and is_partial:
                with suppress(NoValue):
                    example = self._inside(shape, self._completions(shape.content, example))
            found.append(example)
        return valid_among(shape, found)

    def draw(self, shape: Shape) -> Value:
        self._budget -= 1
        if source := source_of(shape):
            return self.scalar(source, source.draw(self.random))
        if self._budget > 0 and len(self._open) < DRAW_DEPTH:
            with suppress(NoValue):
                return self._inside(shape, (self._drawn(shape) for _ in range(4)))
        outer, self._drawn_depth = self._drawn_depth, len(self._open)
        try:
            return self.simplest(shape)
        finally:
            self._drawn_depth = outer

    def scalar(self, source: Source[Any], value: Value) -> Value:
        if isinstance(value, str):
            self._budget -= len(value) // 32
            kind = source.shape.format if isinstance(source.shape, Text) else ""
            if kind == "ID":
                value = self._unlike(self._ids, value, partial(source.draw, self.random))
                self._ids.add(value)
            elif kind == "IDREF":
                value = min(filter(source.fits, self._ids), default=value)
        return value

    def items(self, shape: Many, count: int, start: Iterable[Value] = ()) -> list[Value]:
        """Later items are drawn, since a key may have to differ where the shape cannot say so."""
        if count > MOST_ITEMS_NEEDED:
            raise NoValue.of(shape)
        items = list(start) or ([self.simplest(shape.item)] if count else [])
        while len(items) < count:
            item = self.draw(shape.item)
            if shape.unique:
                item = self._unlike(items, item, partial(draw, shape.item, self.random))
            items.append(item)
        return items

    def least(self, member: Field | Group) -> Fields:
        """The fields that this member cannot do without."""
        return self.present(member) if member.required else {}

    def present(self, member: Field | Group) -> Fields:
        if isinstance(member, Field):
            try:
                return {member.name: self.simplest(member.shape)}
            except NoValue as error:
                if member.nullable or (self._leaves_gaps and not isinstance(member.shape, Record)):
                    return {member.name: None}
                error.within(member.name)
                raise
        if member.kind == "choice" and member.members:
            return dict(first_found(member.members, self.least))
        return {k: v for each in member.members for k, v in self.least(each).items()}

    def with_room(self, group: Group, field: Field, fields: Fields) -> Fields:
        """Without the field's rivals in a choice, and with the companions that it needs."""
        holder = next(
            m for m in group.members if m is field or (isinstance(m, Group) and field in m)
        )
        if group.kind == "choice":
            own = names_in(holder) if isinstance(holder, Group) else {field.name}
            fields = {k: v for k, v in fields.items() if k in own or k not in names_in(group)}
        elif names_in(group).isdisjoint(fields):
            fields = fields | self.present(group)
        return self.with_room(holder, field, fields) if isinstance(holder, Group) else fields

    def _completions(self, content: Group, example: Fields) -> Iterator[Fields]:
        rest: Fields = {}
        for member in content.members if content.kind == "all" else ():
            if ({member.name} if isinstance(member, Field) else names_in(member)).isdisjoint(
                example
            ):
                rest.update(self.least(member))
        yield rest | example

    def _unlike(self, taken: Any, value: Value, again: Callable[[], Value]) -> Value:
        for _ in range(TRIES * 5):
            if value not in taken:
                return value
            value = again()
        raise NoValue("too few different values could be found for items that must differ")

    def _inside(self, shape: Shape, candidates: Iterator[Value]) -> Value:
        """Parts that are each valid make a valid whole, unless the whole has rules of its own."""
        doubtful = is_restricted(shape) or (isinstance(shape, OneOf) and shape.exclusive)
        self._open.append(shape)
        try:
            for value in candidates:
                if not (doubtful and violation(shape, value)):
                    return value
        finally:
            self._open.pop()
        raise NoValue.of(shape)

    def _simplest_candidates(self, shape: Shape) -> Iterator[Value]:
        if self._dead_ends > MOST_ITEMS_NEEDED:
            return
        if isinstance(shape, Record):
            yield self.least(shape.content)
        elif isinstance(shape, Many):
            yield first_found(counts_of(shape)[:2], partial(self.items, shape))
        elif isinstance(shape, OneOf):
            dead_ends, found = self._dead_ends, False
            for alternative in shape.alternatives:
                with suppress(NoValue):
                    yield self.simplest(alternative)
                    found = True
            if not found and self._dead_ends > dead_ends:
                return
        for _ in range(TRIES):
            self._dead_ends += TRIES
            self._budget = max(self._budget, DRAW_BUDGET // 2)
            with suppress(NoValue):
                yield self._drawn(shape)

    def _drawn(self, shape: Shape) -> Value:
        random = self.random
        if isinstance(shape, Record):
            return self._drawn_member(shape.content, random.random())
        if isinstance(shape, OneOf) and shape.alternatives:
            return self.draw(random.choice(shape.alternatives))
        if isinstance(shape, Many):
            count = random.choice(counts_of(shape))
            return self.items(shape, count, [self.draw(shape.item)] if count else [])
        raise NoValue.of(shape)

    def _drawn_member(self, member: Field | Group, density: float) -> Fields:
        if member.required:
            return self._drawn_present(member, density)
        if self._budget > 0 and self.random.random() < density:
            with suppress(NoValue):
                return self._drawn_present(member, density)
        return {}

    def _drawn_present(self, member: Field | Group, density: float) -> Fields:
        if isinstance(member, Field):
            nil = member.nullable and self.random.random() < 0.1
            return {member.name: None if nil else self.draw(member.shape)}
        if member.kind == "choice" and member.members:
            return self._drawn_member(self.random.choice(member.members), 1)
        # In a wide record the first fields would otherwise use up the budget every time.
        density *= min(1, DRAW_BUDGET / 2 / (len(member.members) or 1))
        fields: Fields = {}
        for each in member.members:
            fields.update(self._drawn_member(each, density))
        return fields
