"""What the names and shapes of an interface suggest for its first tests.

A protocol's calls and a suite's steps are made as written, so only operations that cannot harm
anybody's data are chosen for them.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from certification.engine.bindings.base import Binding
from certification.engine.identifiers.catalogue import Catalogue, Need
from certification.engine.identifiers.names import words
from certification.engine.identifiers.offers import Feed
from certification.engine.solving.strangers import has_strangers, stranger
from certification.engine.starters.calls import Call, call_of
from certification.engine.values.valid import NoValue
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.paths import Path, field_at, fields_of
from registry.descriptions.values.shapes import Scalar, Shape, Text
from registry.descriptions.values.validity import violation

MOST_CASES = 5
MOST_CHECKS = 3


@dataclass
class Lifecycle:
    """One call makes a thing and answers with its id at `source`. Each of `uses` takes that id."""

    creation: Call
    source: Path
    uses: list[tuple[Call, Path]] = field(default_factory=list)
    removal: tuple[Call, Path] | None = None
    is_conversation: bool = False  # the id is a token, which most operations take

    @property
    def takers(self) -> list[tuple[Call, Path]]:
        return [*self.uses, *filter(None, [self.removal])]

    @property
    def usual_field(self) -> Path:
        return Counter(path for _, path in self.takers).most_common(1)[0][0]


class Sketch:
    def __init__(self, binding: Binding) -> None:
        sound = [each for each in binding.operations.values() if not each.defect]
        self._catalogue = Catalogue(sound)
        self.calls: list[Call] = []
        for operation in sound:
            with suppress(NoValue):
                self.calls.append(call_of(operation, binding, self._catalogue))
        self.withheld = [each for each in self.calls if each.is_withheld]
        harmless = [each for each in self.calls if each.only_reads or _stands_alone(each)]
        harmless.sort(key=_simplest_first)
        self.lifecycle = max(self._lifecycles(), key=_worth, default=None)
        self.lifecycle = self.lifecycle or self._conversation(harmless)
        takers = {call.operation for call, _ in self.lifecycle.takers} if self.lifecycle else ()
        alone = [e for e in harmless if not (e.needs or self._creates(e) or e.operation in takers)]
        readers = [each for each in alone if each.only_reads]
        self.singles = readers[:MOST_CASES] or ([] if self.lifecycle else harmless[:1])
        self.first = self._first(harmless)

    def _first(self, harmless: list[Call]) -> Call | None:
        """The call that a protocol can name at no cost to the others.

        What it names gets no ids from other calls, and hands none out but by its `inputs`.
        """
        needs = [each for call in self.calls for each in call.needs if each.feeds]
        sources = [{feed.producer for feed in each.feeds} for each in needs]
        needed = {each for found in sources if len(found) == 1 for each in found}
        needed |= {feed.producer for each in needs for feed in each.feeds if feed.owned}
        free = [e for e in harmless if _stands_alone(e) and e.operation not in needed]
        life = self.lifecycle
        if life and (life.is_conversation or (not free and self._is_closed(life))):
            return life.creation
        return next(iter(free), None)

    def _is_closed(self, life: Lifecycle) -> bool:
        """Whether one field takes its id, and never takes that of another kind of thing."""
        maker, path = life.creation.operation, life.usual_field
        return all(
            (need.leaf.path == path) == any(feed.producer is maker for feed in need.feeds)
            for call in self.calls
            for need in call.needs
        )

    @property
    def guarded(self) -> list[Call]:
        """All that a run makes only with ids of its own, which a mock need not hand out."""
        return [e for e in self.calls if e.is_withheld or (e.needs and not e.operation.safe)]

    @property
    def sweeping(self) -> list[Call]:
        """Those that no id confines. Any protocol vouches for them, so a run would make them."""
        return [
            each
            for each in self.withheld
            if not self._catalogue.target(each.operation) and each.changes
        ]

    @property
    def checks(self) -> list[tuple[Call, Path]]:
        """The calls by which a case shows that the lifecycle's id works."""
        uses = self.lifecycle.uses if self.lifecycle else []
        readers = [(call, path) for call, path in uses if call.only_reads and not call.needs[1:]]
        others = [(call, path) for call, path in uses if call.is_harmless]
        others.sort(key=lambda use: len(use[0].inputs))
        return readers[:MOST_CHECKS] or others[:1]

    def _creates(self, call: Call) -> bool:
        return call.operation in self._catalogue.creators

    def _lifecycles(self) -> list[Lifecycle]:
        creations = {e.operation: e for e in self.calls if self._creates(e) and not e.needs}
        found: dict[tuple[Operation, Path], Lifecycle] = {}
        for call in (each for each in self.calls if len(each.needs) == 1):
            [need] = call.needs
            for feed in need.feeds:
                is_answered = feed.owned and feed.side == "result" and feed.path
                if is_answered and feed.producer in creations and _always_fits(feed, need):
                    fresh = Lifecycle(creations[feed.producer], feed.path)
                    lifecycle = found.setdefault((feed.producer, feed.path), fresh)
                    if call.operation is self._catalogue.remover(feed.producer):
                        lifecycle.removal = call, need.leaf.path
                    else:
                        lifecycle.uses.append((call, need.leaf.path))
        return list(found.values())

    def _conversation(self, harmless: list[Call]) -> Lifecycle | None:
        """A text that one call answers and most others need is a token."""
        texts = (name for call in self.calls for name in _required_texts(call))
        # One `id` may stand for things of many kinds, of which a run has made only one.
        wanted = Counter(
            each for each in texts if "id" not in words(each) or "session" in words(each)
        )
        for name, times in wanted.most_common(1):
            for call in harmless if times > max(len(self.calls) / 2, 1) else ():
                if name in fields_of(call.operation.response) and name not in _required_texts(call):
                    path: Path = (name,)
                    uses = [(each, path) for each in self.calls if name in _required_texts(each)]
                    return Lifecycle(call, path, uses, is_conversation=True)
        return None


def _always_fits(feed: Feed, need: Need) -> bool:
    """An answer's schema may be looser than the request's, and a mock makes use of that."""
    source, shape = field_at(feed.producer.response, feed.path), need.leaf.shape
    if source is None or _patterns(shape) - _patterns(source.shape):
        return False
    if not has_strangers(source.shape):
        return True
    return not violation(shape, typed(shape, stranger(source.shape, Random(0))))


def _patterns(shape: Shape) -> set[str]:
    return {each.pattern for each in shape.patterns} if isinstance(shape, Scalar) else set()


def _stands_alone(call: Call) -> bool:
    return call.is_harmless and len(call.unfed) == len(call.needs)


def _required_texts(call: Call) -> list[str]:
    fields = call.operation.request.fields.values()
    return [each.name for each in fields if each.required and isinstance(each.shape, Text)]


def _worth(lifecycle: Lifecycle) -> tuple[bool, int]:
    return lifecycle.removal is not None, len(lifecycle.uses)


def _simplest_first(call: Call) -> tuple[bool, int, int]:
    return not call.only_reads, len(call.needs), len(repr(call.inputs))
