"""Which fields of each operation take identifiers, for what purpose, and from where."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from itertools import islice

from certification.engine.identifiers import names, suspects
from certification.engine.identifiers.leaves import Leaf, declared, present
from certification.engine.identifiers.names import in_path, noun, verb
from certification.engine.identifiers.offers import Feed, Offers
from registry.descriptions.model.interface import Operation
from registry.descriptions.values.paths import value_at
from registry.descriptions.values.shapes import Fields

MOST_FEEDS = 12
REMEMBERED_LEAVES = 4_096


class Role(Enum):
    PICKS = "picks the thing to act on"
    REFERS = "refers to another thing"
    NAMES = "names the thing to be created"
    MAY_REFER = "may refer to a thing, though its name does not say so"


@dataclass(frozen=True)
class Need:
    leaf: Leaf
    role: Role
    feeds: tuple[Feed, ...] = ()


class Catalogue:
    def __init__(self, operations: list[Operation]) -> None:
        self._operations, self._offers = operations, Offers(operations)
        self.creators = self._offers.creators
        self._targets: dict[Operation, Leaf | None] = {}
        self._keys: set[str] = set()
        self._need = lru_cache(REMEMBERED_LEAVES)(self._need_whatever_the_value)
        # Removers come first, since they show which field is a thing's key.
        for each in sorted(filter(self.changes, operations), key=lambda e: not _wipes(e)):
            self._targets[each] = target = self._target(each)
            self._keys.update([target.key] if target else [])

    def needs(self, operation: Operation, inputs: Fields) -> list[Need]:
        """One for each identifier in this message. In a path the innermost comes first."""
        leaves = present(operation.request, inputs, noun(operation))
        found = [self._need(operation, e) or self._suspecting(operation, e, inputs) for e in leaves]
        order = in_path(operation)
        return sorted(
            filter(None, found),
            key=lambda need: -order.index(n) if (n := need.leaf.path[0]) in order else 1,
        )

    def changes(self, operation: Operation) -> bool:
        """Whether it overwrites, removes or disrupts what is there already."""
        return not operation.safe and (
            verb(operation) in names.CHANGING or self._is_drastic(operation)
        )

    def target(self, operation: Operation) -> Leaf | None:
        """The field that says which thing such an operation changes."""
        return self._targets.get(operation)

    def remover(self, creator: Operation) -> Operation | None:
        return self._removers.get(creator)

    def own_ids(self, creator: Operation) -> list[Feed]:
        """Where the identifier of what it creates may be found."""
        own = (each for each in self._offers.of[creator] if each.owned and each.path)
        named = [each for each in own if Leaf(each.path, creator.request, "").is_id]
        return [*self._taken.get(creator, ()), *named, Feed(creator, "location", (), "", True)]

    @cached_property
    def _removers(self) -> dict[Operation, Operation]:
        found: dict[Operation, Operation] = {}
        removers = [each for each in self._targets if verb(each) in names.REMOVING]
        for operation in sorted(removers, key=lambda each: names.REMOVING.index(verb(each))):
            target = self._targets[operation]
            if target and _removes_its_target(operation, target):
                for feed in self._feeds(operation, target):
                    found.setdefault(feed.producer, operation)
        return found

    @cached_property
    def _taken(self) -> dict[Operation, dict[Feed, None]]:
        """For each creator, the feeds that some operation draws on."""
        found: defaultdict[Operation, dict[Feed, None]] = defaultdict(dict)
        for operation in self._operations:
            for leaf in declared(operation.request, noun(operation)):
                need = self._taking(operation, leaf)
                for feed in need.feeds if need else ():
                    if feed.owned:
                        found[feed.producer][feed] = None
        return dict(found)

    def _need_whatever_the_value(self, operation: Operation, leaf: Leaf) -> Need | None:
        return self._naming(operation, leaf) or self._taking(operation, leaf)

    def _naming(self, operation: Operation, leaf: Leaf) -> Need | None:
        """A name that is in use might overwrite its bearer, and be removed as ours later."""
        if operation not in self.creators:
            return None
        if leaf.path[0] in in_path(operation):
            is_last = names.position(operation, str(leaf.path[0])) + 1 == len(
                names.route(operation)
            )
            return Need(leaf, Role.NAMES) if is_last else None
        if leaf.is_token:
            return None
        thing = noun(operation)
        is_taken = any(feed.key == leaf.key for feed in self._taken.get(operation, ()))
        is_own = leaf.is_field_of(thing) and (is_taken or leaf.identifies(thing))
        return Need(leaf, Role.NAMES) if is_own else None

    def _taking(self, operation: Operation, leaf: Leaf) -> Need | None:
        target = self._targets.get(operation)
        if leaf.path[0] in in_path(operation) or (target and _outline(leaf) == _outline(target)):
            role = Role.PICKS
        elif (
            self._offers.is_id(leaf)
            or (operation.name, leaf.path) in self._offers.by_link
            or (not operation.safe and self._points_at_a_thing(leaf))
        ):
            role = Role.REFERS
        else:
            return None
        return Need(leaf, role, self._feeds(operation, leaf))

    def _suspecting(self, operation: Operation, leaf: Leaf, inputs: Fields) -> Need | None:
        """It has no feeds: the id of a thing of ours may be somebody's among another kind."""
        if operation.safe or not suspects.is_suspect(leaf, value_at(inputs, leaf.path)):
            return None
        if names.is_inert(operation) or (operation in self.creators and not suspects.points(leaf)):
            return None
        return Need(leaf, Role.MAY_REFER)

    def _is_drastic(self, operation: Operation) -> bool:
        return operation not in self.creators and names.is_drastic(operation)

    def _points_at_a_thing(self, leaf: Leaf) -> bool:
        """A `sku` does, and so does a plain `user` where the interface has users."""
        name = "".join(leaf.words)
        return name in self._things or not names.NATURAL_KEYS.isdisjoint((name, *leaf.words[-1:]))

    @cached_property
    def _things(self) -> set[str]:
        offered = (key for key, feeds in self._offers.by_key.items() if feeds)
        return {key.removesuffix("id") for key in offered if key.endswith("id")} - {""}

    def _feeds(self, operation: Operation, leaf: Leaf) -> tuple[Feed, ...]:
        """A call with side effects is trusted only with what this run created."""
        found = islice(self._candidates(operation, leaf), 4 * MOST_FEEDS)
        usable = [f for f in found if f.producer is not operation and (f.owned or operation.safe)]
        return tuple(sorted(dict.fromkeys(usable), key=lambda feed: not feed.owned)[:MOST_FEEDS])

    def _candidates(self, operation: Operation, leaf: Leaf) -> Iterator[Feed]:
        offers = self._offers
        yield from offers.by_link.get((operation.name, leaf.path), ())
        if (name := str(leaf.path[0])) in in_path(operation):
            leaf = leaf._replace(holder=noun(operation, name))
            # `/cats/{id}` and `/zoo/cats/{id}` may count their cats apart.
            if routed := list(offers.by_route(operation, leaf)):
                yield from routed
                return
        yield from offers.by_key.get(leaf.key, ())
        yield from offers.by_key.get("".join(leaf.words) + "id", ())
        # One `token` serves every operation; an `id` may be of anything.
        word = "".join(leaf.words)
        if word in ("token", "handle") or (word in names.ID_WORDS and not leaf.holder):
            alike = offers.by_word.get(word, [])
            yield from alike if len(alike) == 1 else ()

    def _target(self, operation: Operation) -> Leaf | None:
        thing, parameters = noun(operation), in_path(operation)
        leaves = declared(operation.request, thing)
        placed = [each for each in leaves if each.path[0] in parameters]
        if placed:
            return max(placed, key=lambda each: parameters.index(str(each.path[0])))
        fed = [each for each in leaves if self._feeds(operation, each)]
        ids = [each for each in leaves if self._offers.is_id(each)]
        plain = [each for each in fed if each not in ids]
        if verb(operation) not in names.CHANGING:  # drastic: only what this run made will do
            pointing = (e for e in fed if e in ids or self._points_at_a_thing(e))
            return min(pointing, key=lambda each: not each.identifies(thing), default=None)
        candidates = [
            *(each for each in ids if each.identifies(thing)),
            *(each for each in fed if each.key.startswith(thing) and each in ids),
            *(each for each in plain if _wipes(operation) or each.key in self._keys),  # an ISBN
            # `setLimit(token, limit)` stays within the token; `removePet(token, name)` may not.
            *(ids if ids == leaves or not (_wipes(operation) or plain) else ()),
        ]
        return next(iter(candidates), None)


def _wipes(operation: Operation) -> bool:
    return verb(operation) in names.WIPING


def _outline(leaf: Leaf) -> list[str]:
    return [each for each in leaf.path if isinstance(each, str)]


def _removes_its_target(operation: Operation, target: Leaf) -> bool:
    """`DELETE /pets/{id}/photo` and `removeTag(petId)` leave the pet."""
    if parts := names.route(operation):
        return (
            target.path[0] not in in_path(operation)
            or "{}" in parts[-1:]
            or (verb(operation) != "DELETE")
        )
    return target.key.startswith(noun(operation)) or len(target.words) == 1
