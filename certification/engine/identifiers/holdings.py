"""The identifiers that one conversation has come by, and where they go in its calls."""

from dataclasses import dataclass
from random import Random

from certification.engine.bindings.base import Answer
from certification.engine.identifiers.catalogue import Catalogue, Feed, Need
from certification.engine.identifiers.names import verb
from certification.engine.solving.composer import Pins
from certification.engine.solving.placing import placed
from certification.engine.solving.strangers import has_strangers, stranger
from registry.descriptions.interface import Operation
from registry.descriptions.paths import Path, field_at, overlap, path_text, value_at
from registry.descriptions.shapes import Fields, Value
from registry.descriptions.validity import typed, violation


class Lacking(Exception):
    """The operation has side effects, and no identifier is at hand that is safe to give it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path_text(path))


@dataclass(eq=False)
class Holding:
    """A successful call, whose request or answer may hold identifiers."""

    operation: Operation
    input: Fields
    result: Value
    created: bool

    def value(self, feed: Feed) -> Value:
        return value_at(getattr(self, feed.side), feed.path)


class Holdings:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.held: list[Holding] = []

    def open_needs(self, operation: Operation, inputs: Fields, pins: Pins) -> list[Need]:
        """The identifiers in this message that the provider did not supply."""
        return [
            need
            for need in self.catalogue.needs(operation)
            if value_at(inputs, need.leaf.path) is not None
            and not any(overlap(need.leaf.path, path) for path in pins)
        ]

    def find(self, operation: Operation, need: Need) -> tuple[Holding, Value] | None:
        for feed in need.feeds:
            for holding in reversed(self.held):
                if holding.operation is feed.producer and (holding.created or operation.safe):
                    value = typed(need.leaf.shape, holding.value(feed))
                    if value is not None and not violation(need.leaf.shape, value):
                        return holding, value
        return None

    def filled(self, operation: Operation, inputs: Fields, pins: Pins, random: Random) -> Fields:
        """Raises `Lacking` rather than let a call with side effects reach somebody's data."""
        request = operation.request
        for need in self.open_needs(operation, inputs, pins):
            path, shape = need.leaf.path, need.leaf.shape
            if found := self.find(operation, need):
                value = found[1]
            elif operation.safe:
                continue
            elif (field := field_at(request, path)) and not field.required:
                value = None
            elif not need.picks and (has_strangers(shape) or not need.feeds):
                value = stranger(shape, random)
            else:
                raise Lacking(path)
            if 0 in path:  # later items would keep their generated identifiers
                listed = path[: path.index(0)]
                inputs = placed(request, inputs, listed, value_at(inputs, listed)[:1])
            inputs = placed(request, inputs, path, value)
        return inputs

    def learn(self, operation: Operation, inputs: Fields, answer: Answer) -> None:
        """Takes note of a successful call."""
        for holding in [each for each in self.held if each.created]:
            if self.catalogue.remover(holding.operation) is operation and self._is_aimed_at(
                holding, operation, inputs
            ):
                self.held.remove(holding)
        created = self.catalogue.creates(operation, answer.status)
        created |= verb(operation) == "PUT" and self.catalogue.creates(operation)
        self.held.append(Holding(operation, inputs, answer.result, created))

    def _is_aimed_at(self, holding: Holding, operation: Operation, inputs: Fields) -> bool:
        return any(
            typed(need.leaf.shape, holding.value(feed)) == value_at(inputs, need.leaf.path)
            for need in self.catalogue.needs(operation)
            for feed in need.feeds
            if feed.producer is holding.operation
        )
