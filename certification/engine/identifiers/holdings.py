"""The identifiers that one conversation has come by, and where they go in its calls."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from urllib.parse import unquote

from certification.engine.conversations.turns import Turn
from certification.engine.identifiers.catalogue import Catalogue, Need, Role
from certification.engine.identifiers.names import route, successes
from certification.engine.identifiers.offers import Feed
from certification.engine.identifiers.suspects import is_far_bound, stand_in
from certification.engine.solving.composer import Pins
from certification.engine.solving.strangers import has_strangers, stranger
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import Path, field_at, path_text, value_at
from registry.descriptions.values.shapes import Fields, Shape, Value
from registry.descriptions.values.validity import violation, written

SHORTEST_STRANGER = 6  # characters; a shorter value may well be somebody's
SHORTEST_UNIQUE = 16  # characters; a shorter id may be given out again once it is free


class Lacking(Exception):
    """The call might change somebody's data. The text says what would make it safe."""


@dataclass(eq=False)
class Holding:
    """A successful call. `parents` created the things that its path goes through."""

    operation: Operation
    input: Fields
    result: Value
    location: str | None
    created: bool
    parents: list["Holding"]
    removed: bool = False

    @property
    def is_gone(self) -> bool:
        return self.removed or any(each.is_gone for each in self.parents)

    def value(self, feed: Feed) -> Value:
        value = value_at(getattr(self, feed.side), feed.path)
        return None if isinstance(value, dict | list | bool) or value == "" else value


class Holdings:
    def __init__(self, catalogue: Catalogue, random: Random) -> None:
        self.catalogue, self._random = catalogue, random
        self.held: list[Holding] = []
        self._strangers: set[Value] = set()

    def open_needs(self, operation: Operation, inputs: Fields, pins: Pins) -> list[Need]:
        """The identifiers in this message that the provider did not supply."""
        needs = self.catalogue.needs(operation, inputs)
        return [each for each in needs if not _is_pinned(each.leaf.path, inputs, pins)]

    def choices(self, operation: Operation, need: Need) -> Iterator[tuple[Holding, Value]]:
        """The best first: by the order of the feeds, then the newest."""
        for feed in need.feeds:
            for holding in reversed(self.held):
                is_trusted = holding.created or operation.safe
                if holding.operation is feed.producer and is_trusted and not holding.is_gone:
                    value = typed(need.leaf.shape, holding.value(feed))
                    if value is not None and not violation(need.leaf.shape, value):
                        yield holding, value

    def filled(
        self, operation: Operation, inputs: Fields, pins: Pins, favoured: Sequence[Holding] = ()
    ) -> Fields:
        """Raises `Lacking` rather than let a call with side effects reach somebody's data.

        Filling a message again changes nothing.
        """
        kin = list(favoured)
        for need in self.open_needs(operation, inputs, pins):
            path = need.leaf.path
            given = value_at(inputs, path)
            if choices := list(self.choices(operation, need)):
                holding, value = min(choices, key=lambda c: (c[0] not in kin, c[1] != given))
                kin += holding.parents
            elif operation.safe or (given in self._strangers and need.role is not Role.PICKS):
                continue
            elif (spent := self._spent(operation, need)) is not None:
                value = spent
            elif need.role is Role.MAY_REFER:
                value = self._harmless(need.leaf.shape, given)
            else:
                value = self._made_up(operation, need)
            inputs = _put(inputs, path, value)
        return inputs

    def learn(self, turn: Turn, pins: Pins) -> None:
        """Takes note of a successful call."""
        operation, inputs, catalogue = turn.intent.operation, turn.intent.inputs, self.catalogue
        needs = catalogue.needs(operation, inputs)
        picked = [
            holding
            for need in needs
            if need.role is Role.PICKS
            for holding, value in self.choices(operation, need)
            if value == value_at(inputs, need.leaf.path)
        ]
        for holding in picked:
            holding.removed |= catalogue.remover(holding.operation) is operation
        created = operation in catalogue.creators
        if created and turn.response.status != 201:
            # It may have found or replaced a thing that was there.
            names = [each.leaf.path for each in needs if each.role is Role.NAMES]
            is_fresh = any(value_at(inputs, path) in self._strangers for path in names)
            created = is_fresh or successes(operation) != {"200", "201"}
            created &= not any(_is_pinned(path, inputs, pins) for path in names)
        result = turn.answer.result if turn.answer else None
        self.held.append(Holding(operation, inputs, result, _located(turn), created, picked))

    def _spent(self, operation: Operation, need: Need) -> Value:
        """For a remover, the id of what it has removed here, if that cannot be another's by now."""
        if not (target := self.catalogue.target(operation)) or target.path != need.leaf.path:
            return None
        values = (
            typed(need.leaf.shape, each.value(feed))
            for feed in need.feeds
            for each in reversed(self.held)
            if each.operation is feed.producer and each.created and each.removed
            if self.catalogue.remover(each.operation) is operation
        )
        return next(filter(self._is_unique, values), None)

    def _is_unique(self, value: Value) -> bool:
        return value in self._strangers or (
            isinstance(value, str) and len(value) >= SHORTEST_UNIQUE and not value.isdigit()
        )

    def _harmless(self, shape: Shape, given: Value) -> Value:
        if is_far_bound(shape, given):
            return given
        self._strangers.add(value := stand_in(shape, self._random))
        return value

    def _made_up(self, operation: Operation, need: Need) -> Value:
        """An identifier that is nobody's, or null to leave the field out."""
        path, shape = need.leaf.path, need.leaf.shape
        field = field_at(operation.request, path)
        is_optional = not (field and field.required) and isinstance(path[-1], str)
        if need.role is Role.REFERS and is_optional:
            return None
        if need.role is not Role.PICKS and has_strangers(shape):
            value = stranger(shape, self._random)
            if len(written(value)) >= SHORTEST_STRANGER:
                self._strangers.add(value)
                return value
        if need.role is Role.NAMES and is_optional:
            return None
        raise Lacking(
            f"it has side effects, and this run created nothing to give it as '{path_text(path)}'. "
            "Supply a value that is safe to use under 'inputs'"
        )


def _is_pinned(path: Path, inputs: Fields, pins: Pins) -> bool:
    return any(
        path[: len(start)] == start
        and value_at(value, path[len(start) :]) == value_at(inputs, path)
        for start, value in pins.items()
    )


def _located(turn: Turn) -> str | None:
    """The `7` of `Location: /pets/7` after `POST /pets`. The address itself is never called."""
    address = (turn.response.header("Location") or "").partition("?")[0].rstrip("/")
    *_, collection, last = "", *address.split("/")
    return unquote(last) if (collection,) == route(turn.intent.operation)[-1:] else None


def _put(whole: Value, path: Path, value: Value) -> Value:
    """Unlike `placed`, this leaves the rest of a broken message broken."""
    if not path:
        return value
    changed = whole.copy()
    changed[path[0]] = _put(whole[path[0]], path[1:], value)
    if changed[path[0]] is None:
        del changed[path[0]]
    return changed
