"""Remembers where each caller stands in one protocol, within a bound on memory."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from certification.engine.conversations.tracker import Position, Span, Tracker
from certification.engine.solving.strangers import stranger
from registry.descriptions.expressions.nodes import Reference, Scope, value_or_null
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Transition
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import Path, field_at, value_at
from registry.descriptions.values.shapes import Fields, Shape, Value
from registry.descriptions.values.validity import violation, written

MOST_CONVERSATIONS = 10_000
MOST_WEIGHT = 16_000_000  # characters, over the tokens and variables of all conversations
TRIES = 20

Key = tuple[Path, str]
SHARED: Key = ((), "")


class TooMuch(Exception):
    """One conversation's variables have outgrown what all of them may hold."""


class Conversations:
    """The least recently used are forgotten first."""

    def __init__(self, tracker: Tracker, specification: Specification) -> None:
        self.tracker, self.protocol = tracker, tracker.protocol
        self._operations = specification.interface.operations
        self.paths = list(self.protocol.tokens) or self._borrowed_paths(specification)
        self._kept: OrderedDict[Key, tuple[Position, int]] = OrderedDict()
        self._weight = 0

    def key_of(self, operation: Operation, inputs: Fields) -> Key | None:
        """None for a caller who is new."""
        if not self.paths:
            return SHARED
        carried = [path for path in self.paths if field_at(operation.request, path)]
        if not carried and not self.protocol.edges_for(self.protocol.initial, operation.name):
            return next(reversed(self._kept), None)  # only the last caller can be meant
        keys = [(p, written(v)) for p in carried if (v := value_at(inputs, p)) is not None]
        known = (key for key in keys if key in self._kept or not self.protocol.tokens)
        return next(known, None)

    def position(self, key: Key | None, now: float) -> Position:
        when = Span(now, now)
        if key is None or key not in self._kept:
            return self.tracker.start(when)
        return replace(self.tracker.possible(self._kept[key][0], when, margin=0)[-1], lapsed=())

    def keep(self, key: Key | None, position: Position) -> Key | None:
        """Under the token that the position holds now, which a call may have issued or renewed."""
        keys = list(self.keys_of(position)) if self.protocol.tokens else [key] if key else []
        weight = len(repr((keys, position.variables)))
        if weight * len(keys) > MOST_WEIGHT:
            raise TooMuch
        old = list(self.keys_of(self._kept[key][0])) if key and key in self._kept else []
        for each in (*old, *keys):
            self._weight -= self._kept.pop(each, (position, 0))[1]
        self._kept.update(dict.fromkeys(keys, (position, weight)))
        self._weight += weight * len(keys)
        while len(self._kept) > MOST_CONVERSATIONS or self._weight > MOST_WEIGHT:
            self._weight -= self._kept.popitem(last=False)[1][1]
        return next(iter(keys), key)

    def start_over(self, variables: Fields, now: float) -> None:
        if not self.paths:
            own = {name: variables.get(name, v) for name, v in self.protocol.variables.items()}
            self.keep(SHARED, self.tracker.start(Span(now, now), own))

    def fresh_tokens(
        self, transition: Transition, result: Shape | None, random: Random
    ) -> Iterator[tuple[Path, Value]]:
        """Values for the fields of a result from which this transition takes a token."""
        for path, token in self.protocol.tokens.items():
            sources = (transition.set[name] for name in sorted(token.variables & {*transition.set}))
            for source in (r for each in sources for r in each.references if r.root == "result"):
                # A variable may hold a whole record, of which the token is one field.
                inner = token.path[1:] if isinstance(token, Reference) else ()
                if field := field_at(result, (*source.path, *inner)):
                    yield (*source.path, *inner), self._unused(path, field.shape, random)

    def _unused(self, path: Path, issued: Shape, random: Random) -> Value:
        """One that fits where it is issued and where it must be sent back."""
        requests = (self._operations[name].request for name in self.protocol.operations)
        shapes = [issued, *(field.shape for each in requests if (field := field_at(each, path)))]
        for attempt in range(TRIES):
            value = stranger(shapes[attempt % len(shapes)], random)
            is_free = (path, written(value)) not in self._kept
            if is_free and not any(violation(each, value) for each in shapes):
                return value
        return stranger(issued, random)

    def keys_of(self, position: Position) -> Iterator[Key]:
        scope = Scope(position.variables, self.tracker.params)
        for path, token in self.protocol.tokens.items():
            if (value := value_or_null(token, scope)) is not None:
                yield path, written(value)

    def _borrowed_paths(self, specification: Specification) -> list[Path]:
        """Another protocol's token separates this one's callers too, if every call carries it."""
        paths = [path for each in specification.protocols for path in each.tokens]
        requests = (self._operations[name].request for name in self.protocol.operations)
        return paths if all(any(field_at(r, path) for path in paths) for r in requests) else []
