"""Which operations hand out identifiers, and which take them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Literal

from certification.engine.identifiers import names
from certification.engine.identifiers.names import Leaf, leaves, noun, segments, verb
from registry.descriptions.interface import Operation
from registry.descriptions.paths import Path, field_at, parse_path

MOST_LEAVES = 400


@dataclass(frozen=True)
class Feed:
    """Where an identifier comes from. An `owned` one names a thing that this very call created."""

    producer: Operation
    side: Literal["input", "result"]
    path: Path
    owned: bool


@dataclass(frozen=True)
class Need:
    """A field that takes an identifier. Where it `picks` the thing to act on, none is made up."""

    leaf: Leaf
    feeds: tuple[Feed, ...]
    picks: bool


class Catalogue:
    def __init__(self, operations: list[Operation]) -> None:
        self.operations = operations
        self._needs: dict[Operation, list[Need]] = {}
        self._own_ids: dict[Operation, Feed | None] = {}
        self._offers: dict[Operation, list[tuple[str, Feed]]] = {}

    def needs(self, operation: Operation) -> list[Need]:
        if operation not in self._needs:
            self._needs[operation] = list(self._find_needs(operation))
        return self._needs[operation]

    def creates(self, operation: Operation, status: int | None = None) -> bool:
        """Without a status, whether it may create; with one, whether it did."""
        if operation.safe or not (parts := segments(operation)):
            return not operation.safe and verb(operation) in names.CREATING
        if status == 201:
            return verb(operation) in ("POST", "PUT")
        if verb(operation) == "PUT":
            return status is None and "{" in parts[-1] and not self._is_posted(parts[:-1])
        searches = not names.SEARCHING.isdisjoint(names.words(f"{parts[-1]} {operation.name}"))
        return verb(operation) == "POST" and "{" not in parts[-1] and not searches

    def remover(self, producer: Operation) -> Operation | None:
        """The operation that takes away what `producer` creates."""
        for operation in self._removers:
            picked = [need for need in self.needs(operation) if need.picks]
            parts = segments(operation)
            own = [n for n in picked if not parts or f"{{{n.leaf.path[0]}}}" in parts[-1]]
            if any(feed.producer is producer for need in own for feed in need.feeds):
                return operation
        return None

    def own_id(self, producer: Operation) -> Feed | None:
        """Where the identifier of what `producer` creates is to be found."""
        taken = (
            feed for each in self.operations for need in self.needs(each) for feed in need.feeds
        )
        if producer not in self._own_ids:
            named = (f for key, f in self._offered(producer) if key.endswith(tuple(names.ID_WORDS)))
            own = (f for f in chain(named, taken) if f.producer is producer and f.owned)
            self._own_ids[producer] = next(own, None)
        return self._own_ids[producer]

    @cached_property
    def _removers(self) -> list[Operation]:
        order = ["DELETE", "delete", "remove", "destroy", "cancel", "close"]
        found = [each for each in self.operations if verb(each) in order]
        return sorted(found, key=lambda each: order.index(verb(each)))

    def _is_posted(self, parts: list[str]) -> bool:
        return any(verb(e) == "POST" and _route(e) == _blanked(parts) for e in self.operations)

    def _find_needs(self, operation: Operation) -> Iterator[Need]:
        in_path = names.in_path(operation)
        for leaf in islice(leaves(operation.request, noun(operation)), MOST_LEAVES):
            name = str(leaf.path[0])
            linked = self._links.get((operation.name, leaf.path), [])
            if name in in_path:
                leaf = leaf._replace(holder=noun(operation, name))
                feeds = linked + self._by_route(operation, leaf) + self._by_key.get(leaf.key, [])
                picks = not (self.creates(operation) and name in segments(operation)[-1])
            elif leaf.is_id or linked:
                feeds = linked + self._by_name(operation, leaf)
                picks = verb(operation) in names.CHANGING or verb(operation) == "DELETE"
            else:
                continue
            # A call that changes things is trusted only with what this run created.
            usable = (
                f for f in feeds if f.producer is not operation and (f.owned or operation.safe)
            )
            ranked = sorted(dict.fromkeys(usable), key=lambda feed: not feed.owned)
            yield Need(leaf, tuple(ranked), picks and not operation.safe)

    def _by_name(self, operation: Operation, leaf: Leaf) -> list[Feed]:
        if self.creates(operation) and leaf.key in {noun(operation) + w for w in names.ID_WORDS}:
            return []  # the caller names the new thing
        found = self._by_key.get(leaf.key, [])
        name = "".join(leaf.words)
        if found or name not in names.ID_WORDS or (name == "id" and leaf.holder):
            return found
        bare = [f for feeds in self._by_key.values() for f in feeds if f.owned and _is(f, name)]
        return bare if len({feed.producer for feed in bare}) == 1 else []

    def _by_route(self, operation: Operation, leaf: Leaf) -> list[Feed]:
        """`/pets/{name}` takes what `/pets` hands out, or what was put at that address."""
        parts = segments(operation)
        index = next(i for i, each in enumerate(parts) if f"{{{leaf.path[0]}}}" in each)
        wanted = ["".join(leaf.words), leaf.key, leaf.holder + "id"]
        wanted += [leaf.holder + word for word in sorted(names.ID_WORDS)]
        found = []
        for each in self.operations:
            if _route(each) == _blanked(parts[:index]):
                offers = [pair for pair in self._offered(each) if pair[0] in wanted]
                found += [feed for _, feed in sorted(offers, key=lambda p: wanted.index(p[0]))]
            elif _route(each) == _blanked(parts[: index + 1]) and self.creates(each):
                found.append(Feed(each, "input", (names.in_path(each)[-1],), True))
        return found

    @cached_property
    def _by_key(self) -> dict[str, list[Feed]]:
        found = defaultdict(list)
        for operation in self.operations:
            for key, feed in self._offered(operation):
                found[key].append(feed)
        return dict(found)

    @cached_property
    def _links(self) -> dict[tuple[str, Path], list[Feed]]:
        found = defaultdict(list)
        for operation in self.operations:
            own = {feed.path for _, feed in self._offered(operation) if feed.owned}
            for target, fields in getattr(operation, "links", ()):
                for name, path in fields.items():
                    feed = Feed(operation, "result", path, path in own)
                    found[target, parse_path(name)].append(feed)
        return dict(found)

    def _offered(self, operation: Operation) -> list[tuple[str, Feed]]:
        if operation not in self._offers:
            self._offers[operation] = list(self._find_offers(operation))
        return self._offers[operation]

    def _find_offers(self, operation: Operation) -> Iterator[tuple[str, Feed]]:
        thing, creates = noun(operation), self.creates(operation)
        told = list(islice(leaves(operation.response, thing), MOST_LEAVES))
        direct = [each for each in told if each.holder == thing and 0 not in each.path]
        fresh = [e for e in direct if e.is_id and not field_at(operation.request, e.path[-1:])]
        for leaf in told:
            is_alone = len(told) == 1 and not leaf.is_id
            key = thing + "id" if is_alone and creates else leaf.key
            # An order's answer also names its customer, whom this run did not create.
            own = key.startswith(thing) or fresh == [leaf] or not leaf.is_id
            yield key, Feed(operation, "result", leaf.path, creates and own and leaf in direct)
        for leaf in islice(leaves(operation.request, thing), MOST_LEAVES) if creates else ():
            if (
                leaf.holder == thing
                and 0 not in leaf.path
                and (leaf.key.startswith(thing) or not leaf.is_id)
            ):
                yield leaf.key, Feed(operation, "input", leaf.path, True)


def _is(feed: Feed, name: str) -> bool:
    return bool(feed.path) and names.words(str(feed.path[-1])) == [name]


def _blanked(parts: list[str]) -> list[str]:
    return ["{}" if "{" in each else each for each in parts]


def _route(operation: Operation) -> list[str]:
    return _blanked(segments(operation))
