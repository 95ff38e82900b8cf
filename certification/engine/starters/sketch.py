"""What the names and shapes of an interface suggest for its first tests.

A protocol's calls and a suite's steps are made as written, so only operations that cannot harm
anybody's data are chosen for them.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from certification.engine.bindings.base import Binding
from certification.engine.identifiers.catalogue import Catalogue, Need
from certification.engine.identifiers.names import is_inert
from certification.engine.values.samples import samples
from certification.engine.values.valid import NoValue
from registry.descriptions.interface import Operation
from registry.descriptions.paths import Path, fields_of
from registry.descriptions.shapes import Fields, Text

MOST_STUDIED = 300
MOST_CASES = 5
MOST_CHECKS = 3


@dataclass(frozen=True)
class Call:
    operation: Operation
    inputs: Fields
    needs: list[Need]

    @property
    def only_reads(self) -> bool:
        return self.operation.safe or is_inert(self.operation)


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
        self._catalogue = Catalogue(sound[:MOST_STUDIED])
        self.calls: list[Call] = []
        for operation in sound[:MOST_STUDIED]:
            with suppress(NoValue):
                [inputs] = samples(binding, operation, 1)
                self.calls.append(Call(operation, inputs, self._catalogue.needs(operation, inputs)))
        harmless = sorted(filter(self._is_harmless, self.calls), key=_simplest_first)
        self.lifecycle = max(self._lifecycles(), key=_worth, default=None)
        self.lifecycle = self.lifecycle or self._conversation(harmless)
        takers = {call.operation for call, _ in self.lifecycle.takers} if self.lifecycle else ()
        alone = [e for e in harmless if not (e.needs or self._creates(e) or e.operation in takers)]
        readers = [each for each in alone if each.only_reads]
        self.singles = readers[:MOST_CASES] or ([] if self.lifecycle else harmless[:1])
        # What a protocol names gets no ids from other calls, and hands none out.
        feeders = {f.producer for call in self.calls for need in call.needs for f in need.feeds}
        apart = [each for each in alone if each.operation not in feeders]
        creation = [self.lifecycle.creation] if self.lifecycle else []
        is_token = self.lifecycle and self.lifecycle.is_conversation
        self.first = next(iter((*([] if is_token else apart), *creation, *harmless)), None)

    @property
    def checks(self) -> list[tuple[Call, Path]]:
        """The calls by which a case shows that the lifecycle's id works."""
        uses = self.lifecycle.uses if self.lifecycle else []
        readers = [(call, path) for call, path in uses if call.only_reads and not call.needs[1:]]
        others = [(call, path) for call, path in uses if self._is_harmless(call)]
        others.sort(key=lambda use: len(use[0].inputs))
        return readers[:MOST_CHECKS] or others[:1]

    def _creates(self, call: Call) -> bool:
        return call.operation in self._catalogue.creators

    def _is_harmless(self, call: Call) -> bool:
        return call.only_reads or not (call.needs or self._catalogue.changes(call.operation))

    def _lifecycles(self) -> list[Lifecycle]:
        creations = {e.operation: e for e in self.calls if self._creates(e) and not e.needs}
        found: dict[tuple[Operation, Path], Lifecycle] = {}
        for call in (each for each in self.calls if len(each.needs) == 1):
            [need] = call.needs
            for feed in need.feeds:
                is_answered = feed.owned and feed.side == "result" and feed.path
                if is_answered and feed.producer in creations:
                    fresh = Lifecycle(creations[feed.producer], feed.path)
                    lifecycle = found.setdefault((feed.producer, feed.path), fresh)
                    if call.operation is self._catalogue.remover(feed.producer):
                        lifecycle.removal = call, need.leaf.path
                    else:
                        lifecycle.uses.append((call, need.leaf.path))
        return list(found.values())

    def _conversation(self, harmless: list[Call]) -> Lifecycle | None:
        """Whatever its name, a text that one call answers and most others need is a token."""
        wanted = Counter(name for call in self.calls for name in _required_texts(call))
        for name, times in wanted.most_common(1):
            for call in harmless if times > max(len(self.calls) / 2, 1) else ():
                if name in fields_of(call.operation.response) and name not in _required_texts(call):
                    path: Path = (name,)
                    uses = [(each, path) for each in self.calls if name in _required_texts(each)]
                    return Lifecycle(call, path, uses, is_conversation=True)
        return None


def _required_texts(call: Call) -> list[str]:
    fields = call.operation.request.fields.values()
    return [each.name for each in fields if each.required and isinstance(each.shape, Text)]


def _worth(lifecycle: Lifecycle) -> tuple[bool, int]:
    return lifecycle.removal is not None, len(lifecycle.uses)


def _simplest_first(call: Call) -> tuple[bool, int, int]:
    return not call.only_reads, len(call.needs), len(repr(call.inputs))
