"""Which operations create things, and which identifiers each hands out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from certification.engine.identifiers import names
from certification.engine.identifiers.leaves import Leaf, declared
from certification.engine.identifiers.names import noun, route, verb
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.paths import Path, field_at, parse_path


@dataclass(frozen=True)
class Feed:
    """Where an identifier comes from. An `owned` one names a thing that this very call created."""

    producer: Operation
    side: Literal["input", "result", "location"]
    path: Path
    key: str
    owned: bool


class Offers:
    """Indexed once, so that each question costs the same however many operations there are."""

    def __init__(self, operations: list[Operation]) -> None:
        self._nouns = Counter(filter(None, map(noun, operations)))
        self._at: defaultdict[tuple[str, ...], list[Operation]] = defaultdict(list)
        for operation in operations:
            self._at[route(operation)].append(operation)
        self._makers: dict[str, Operation] = {}
        makers = [each for each in operations if verb(each) in names.CREATING]
        for operation in sorted(makers, key=lambda each: names.CREATING.index(verb(each))):
            self._makers.setdefault(noun(operation), operation)
        self.creators = {each for each in operations if not each.safe and self._creates(each)}
        self.of = {each: list(self._offered(each)) for each in operations}
        self.by_key: defaultdict[str, list[Feed]] = defaultdict(list)
        self.by_word: defaultdict[str, list[Feed]] = defaultdict(list)
        self.by_link: defaultdict[tuple[str, Path], list[Feed]] = defaultdict(list)
        for operation in operations:
            self._index(operation)
        for feeds in self.by_key.values():
            feeds.sort(key=lambda feed: not feed.owned)

    def by_route(self, operation: Operation, leaf: Leaf) -> Iterator[Feed]:
        """`/pets/{name}` takes what was put at that address, or what `/pets` hands out."""
        name = str(leaf.path[0])
        address = route(operation)[: names.position(operation, name) + 1]
        for each in self._at.get(address, ()):
            if each in self.creators:
                yield Feed(each, "input", names.in_path(each)[-1:], leaf.key, True)
        plain = leaf.holder + "id"
        for each in self._at.get(address[:-1], ()):
            yield from (feed for feed in self.of[each] if feed.key == leaf.key)
            if each in self.creators:
                yield Feed(each, "location", (), leaf.key, True)
            yield from (feed for feed in self.of[each] if feed.key == plain)
            if each in self.creators and not declared(each.response, ""):  # a free-form answer
                yield from (Feed(each, "result", (n,), leaf.key, True) for n in (name, "id"))

    def _creates(self, operation: Operation) -> bool:
        address, thing = route(operation), noun(operation)
        if not address and verb(operation) not in names.CREATING:
            return _issues_a_token(operation)
        if not address:
            # `startJob(jobId)` beside `createJob` acts on a job that is there already.
            return self._makers[thing] is operation or not any(
                each.identifies(thing) for each in declared(operation.request, thing)
            )
        if names.is_command(operation):
            return False
        says_so = "201" in names.successes(operation)
        if address[-1] == "{}":
            is_posted = any(verb(each) == "POST" for each in self._at.get(address[:-1], ()))
            is_put = verb(operation) == "PUT" or (verb(operation) == "POST" and says_so)
            return is_put and not is_posted
        named = names.words(operation.declared_name)
        is_likely = (*address, "{}") in self._at or not set(named[:1]).isdisjoint(names.CREATING)
        is_likely &= names.SEARCHING.isdisjoint((*named, *names.words(address[-1])))
        return verb(operation) == "POST" and (says_so or is_likely)

    def _offered(self, operation: Operation) -> Iterator[Feed]:
        thing, creates = noun(operation), operation in self.creators
        told = declared(operation.response, thing)
        asked = declared(operation.request, thing) if creates else []
        if any(each.is_token and _is_required(operation, each) for each in asked):
            told = [each for each in told if not each.is_token]  # only an echo
        asked = [each for each in asked if not each.is_token]
        body = [each for each in told if each.path[:1] != ("header",)]
        if creates and thing and len(body) == 1 and self._is_bare(body[0], thing, asked):
            yield Feed(operation, "result", body[0].path, thing + "id", True)
        for leaf in told:
            # An order's answer also names its customer, whom this run did not create.
            is_new = self._is_own(leaf, thing) or (not thing and [leaf] == body and leaf.is_id)
            yield Feed(operation, "result", leaf.path, leaf.key, creates and is_new)
        for leaf in asked:
            if self._is_own(leaf, thing) and leaf.path[0] not in names.in_path(operation):
                yield Feed(operation, "input", leaf.path, leaf.key, True)

    def is_id(self, leaf: Leaf) -> bool:
        name = "".join(leaf.words)
        labels = (word for word in names.LABEL_WORDS if name.endswith(word))
        # The `number` of `blockCard` is an identifier where other operations are about cards too.
        is_numbered = name in ("number", "no") and self._nouns[leaf.holder] > 1
        is_labelled = any(name.removesuffix(word) in self._nouns for word in labels)
        return leaf.is_id or is_numbered or is_labelled

    def _is_own(self, leaf: Leaf, thing: str) -> bool:
        is_label = any(leaf.key == thing + word for word in names.LABEL_WORDS)
        is_own = leaf.identifies(thing) or is_label or not self.is_id(leaf)
        return is_own and leaf.is_field_of(thing)

    def _is_bare(self, leaf: Leaf, thing: str, asked: list[Leaf]) -> bool:
        """An answer that is one nameless value, to a caller who chose no identifier."""
        is_nameless = not leaf.words or leaf.words[-1] in names.WRAPPERS
        return (
            is_nameless
            and leaf.is_field_of(thing)
            and not any(each.identifies(thing) for each in asked)
        )

    def _index(self, operation: Operation) -> None:
        for feed in self.of[operation]:
            self.by_key[feed.key].append(feed)
            if feed.owned and feed.side == "result" and feed.path:
                self.by_word["".join(names.words(str(feed.path[-1])))].append(feed)
        own = {f.path: f.key for f in self.of[operation] if f.owned and f.side == "result"}
        for target, fields in getattr(operation, "links", ()):
            for name, path in fields.items():
                feed = Feed(operation, "result", path, own.get(path, ""), path in own)
                self.by_link[target, parse_path(name)].append(feed)


def _is_required(operation: Operation, leaf: Leaf) -> bool:
    field = field_at(operation.request, leaf.path)
    return field is not None and field.required


def _issues_a_token(operation: Operation) -> bool:
    """One that opens a conversation of its own. A password would open somebody's account."""
    asked = declared(operation.request, "")
    keys = (e for e in asked if "password" in e.words or (e.is_id and _is_required(operation, e)))
    if verb(operation) in names.READING or any(keys):
        return False
    return any(each.is_token for each in declared(operation.response, ""))
