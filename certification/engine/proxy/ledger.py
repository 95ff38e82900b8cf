"""Where a service's conversations with a dependency stand in one protocol.

A call is out of order only if it is so by every account that the caller could believe.
"""

import hashlib
from dataclasses import dataclass, field, replace
from enum import Enum
from time import monotonic

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversations.tracker import Call, Position, Span
from certification.engine.identifiers.fields import field_name, scalars
from certification.engine.mock.conversations import SHARED, Conversations, Key
from certification.engine.proxy.watch import Episode
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.values.paths import Path, field_at, value_at
from registry.descriptions.values.shapes import Fields, Value
from registry.descriptions.values.validity import written

MOST_ACCOUNTS = 20_000
MOST_POSITIONS = 8


class Order(Enum):
    LEGAL = "legal"
    UNKNOWABLE = "the caller could not know that it is illegal"
    ILLEGAL = "illegal"


@dataclass(eq=False)
class Account:
    """One conversation. `maybe` are states that the caller may take it to be in."""

    positions: list[Position]
    maybe: frozenset[str] = frozenset()
    keys: list[Key] = field(default_factory=list)
    is_mocked: bool = False
    episode: Episode | None = None  # of its last call
    at_breach: list[Position] | None = None


@dataclass(eq=False)
class Entry:
    """One call in one ledger. `stranger` is a token that it carries, and that nobody issued."""

    ledger: "Ledger"
    account: Account
    call: Call
    stranger: str = ""
    order: Order = Order.LEGAL
    legal: list[Position] = field(default_factory=list)
    believed: frozenset[str] = frozenset()  # the account's `maybe` before the call


class Ledger:
    def __init__(self, kept: Conversations, recalled: frozenset[str], is_real: bool) -> None:
        """`kept` is the mock's own record. With `is_real`, others may share the state."""
        self.kept, self.tracker, self.protocol = kept, kept.tracker, kept.protocol
        self.is_blind = False  # a token may have been issued that could not be read
        self._recalled, self._is_real = recalled, is_real
        self._accounts: dict[Key, Account] = {}
        self._keeps_cookies = False
        self._overheard: set[str] = set()
        self._token_names = _token_names(self.protocol)

    def enter(
        self, operation: Operation, inputs: Fields, cookies: list[str], episode: Episode | None
    ) -> Entry:
        call = Call(operation.name, inputs, Span(now := monotonic(), now), rounded=True)
        if self.kept.paths:
            entry = self._by_token(operation, call)
        else:
            entry = Entry(self, self._by_episode(cookies, episode, call.when), call)
        entry.believed = entry.account.maybe
        try:
            entry.legal = [each for each in entry.account.positions if self._allows(each, call)]
            if not entry.legal:
                entry.order = Order.UNKNOWABLE if self._is_unknowable(entry) else Order.ILLEGAL
        except Undefined:
            entry.order = Order.UNKNOWABLE
        return entry

    def refuse(self, entry: Entry) -> None:
        """The next case starts from here, so that a replay meets the same state."""
        entry.account.at_breach = entry.account.at_breach or entry.account.positions

    def send(self, entry: Entry) -> None:
        """Until it has the answer, the caller cannot know whether the call took effect."""
        account = entry.account
        states = {each.state for each in account.positions} | account.maybe
        edges = [e for s in states for e in self.protocol.edges_for(s, entry.call.operation)]
        account.maybe = frozenset({*states, *(each.target for each in edges)})

    def hand_to_mock(self, entry: Entry) -> None:
        account = entry.account
        key = next(iter(account.keys), None) if self.kept.paths else SHARED
        self.kept.keep(key, (entry.legal or account.positions)[0])
        account.is_mocked = True

    def refuse_on_purpose(self, entry: Entry, fault: str) -> None:
        """An injected fault changes nothing, but may tell the caller of another state."""
        named = [each for each in self.protocol.edges if each.transition.fault == fault]
        own = [each for each in named if each.transition.call == entry.call.operation]
        entry.account.maybe = entry.believed | {each.target for each in own}

    def settle(self, entry: Entry, answer: Answer, cookies: list[str], is_heard: bool) -> bool:
        """Whether the answer fits. Without `is_heard`, it may not have reached the caller."""
        account, call = entry.account, entry.call
        call = call._replace(when=Span(call.when.earliest, monotonic()))
        try:
            starts = entry.legal or account.positions
            rulings = [r for each in starts for r in self.tracker.rulings(each, call, answer)]
        except Undefined:
            rulings = []
        reached = [each.after for each in rulings if each.after]
        is_success = answer.outcome is Outcome.SUCCESS
        if is_success and not reached:
            self.lose_track(entry)
            return False
        if is_heard:
            account.maybe = frozenset() if is_success else entry.believed
        if reached:
            self._move(account, reached, cookies, is_heard)
        return bool(reached)

    def overhear(self, result: Value) -> None:
        """An operation outside the protocol, such as a list, may tell of older conversations."""
        if len(self._overheard) < MOST_ACCOUNTS:
            named = self._token_names
            self._overheard.update(t for path, t in scalars(result) if field_name(path) in named)

    def lose_track(self, entry: Entry) -> None:
        entry.account.maybe = frozenset(self.protocol.states)
        self.is_blind |= not (entry.account.keys or entry.stranger)

    def guarded_values(self, entry: Entry) -> dict[Path, Value]:
        """What the call's guards read, where they ask nothing of the conversation so far."""
        call, state = entry.call, entry.account.positions[0].state
        guards = [edge.transition.pre for edge in self.protocol.edges_for(state, call.operation)]
        if any(each.roots != {"input"} for each in guards):
            return {}
        paths = (reference.path for each in guards for reference in each.references)
        found = {path: value_at(call.inputs, path) for path in paths}
        return {path: each for path, each in found.items() if not isinstance(each, dict | list)}

    def why_illegal(self, entry: Entry) -> str:
        name, state = entry.call.operation, entry.account.positions[0].state
        reason = self.protocol.why_illegal(name, state)
        if entry.stranger and not self.protocol.edges_for(state, name):
            return f"{reason}, and it carries a token that was never issued"
        return reason

    def memories(self) -> list[str]:
        """Digests of what the caller may still rely on in a later run."""
        if self.protocol.tokens:
            return [self._digest(token) for _, token in self._accounts]
        accounts = self._accounts.values()
        states = {p.state for each in accounts for p in each.at_breach or each.positions}
        return [self._digest(each) for each in sorted(states - {self.protocol.initial})]

    def _digest(self, text: str) -> str:
        return hashlib.sha256(ascii((self.protocol.name, text)).encode()).hexdigest()[:12]

    def _fresh(self, when: Span) -> Account:
        return Account([self.tracker.start(when)])

    def _by_token(self, operation: Operation, call: Call) -> Entry:
        carried = [path for path in self.kept.paths if field_at(operation.request, path)]
        keys = [(p, written(v)) for p in carried if (v := value_at(call.inputs, p)) is not None]
        if known := next((self._accounts[key] for key in keys if key in self._accounts), None):
            return Entry(self, known, call)
        account = self._fresh(call.when)
        opens = self.protocol.edges_for(self.protocol.initial, operation.name)
        if not self.protocol.tokens:  # it rides on another protocol's
            account.keys = keys
        elif self._accounts and not (carried or opens):  # nothing says which conversation is meant
            account = next(reversed(self._accounts.values()))
            account.maybe = frozenset(self.protocol.states)
        return Entry(self, account, call, keys[0][1] if keys and self.protocol.tokens else "")

    def _by_episode(self, cookies: list[str], episode: Episode | None, when: Span) -> Account:
        """Each case may start afresh, or go on where the last call left off."""
        key = next((((), each) for each in cookies if ((), each) in self._accounts), SHARED)
        self._keeps_cookies |= key != SHARED
        if key not in self._accounts:
            earlier = (s for s in self.protocol.states if self._digest(s) in self._recalled)
            self._accounts[key] = replace(self._fresh(when), maybe=frozenset(earlier), keys=[key])
        account, start = self._accounts[key], [self.tracker.start(when)]
        if episode is None or account.episode is not episode:
            own = episode.left.get(account, start) if episode else start
            account.positions = _distinct([*own, *(account.at_breach or account.positions)])
            account.episode, account.at_breach, account.is_mocked = episode, None, False
        elif key == SHARED and self._keeps_cookies:
            account.positions = _distinct([*start, *account.positions])
        return account

    def _allows(self, position: Position, call: Call) -> bool:
        tracker, when = self.tracker, call.when
        now = tracker.possible(position, when, margin=0)[-1]
        scope = tracker.scope(now, when.latest, call.inputs)
        return bool(tracker.legal(now.state, call.operation, scope))

    def _is_unknowable(self, entry: Entry) -> bool:
        protocol, call = self.protocol, entry.call
        if protocol.gaps or any(protocol.edges_for(s, call.operation) for s in entry.account.maybe):
            return True
        if entry.stranger and (self.is_blind or self._digest(entry.stranger) in self._recalled):
            return True
        if entry.stranger and entry.stranger in self._overheard:
            return True
        hidden = {"clocks", "params"}
        if self._is_real and not self.kept.paths:
            hidden.add("variables")
        for position in entry.account.positions:
            lapsed = self.tracker.possible(position, call.when)[-1].lapsed
            for state in (position.state, *(each.target for each in lapsed)):
                edges = protocol.edges_for(state, call.operation)
                if any(lapsed or hidden & each.transition.pre.roots for each in edges):
                    return True
        return False

    def _move(
        self, account: Account, reached: list[Position], cookies: list[str], is_heard: bool
    ) -> None:
        account.positions = _distinct(reached)
        if account.episode:
            account.episode.left[account] = account.positions
        if self.protocol.tokens:
            for key in account.keys if is_heard else ():
                self._accounts.pop(key, None)
            account.keys = list(self.kept.keys_of(reached[0]))
        elif cookies and not self.kept.paths:
            account = replace(account, keys=[((), each) for each in cookies])
        self._accounts.update(dict.fromkeys(account.keys, account))
        while len(self._accounts) > MOST_ACCOUNTS:
            del self._accounts[next(iter(self._accounts))]
            self.is_blind = True


def _token_names(protocol: Protocol) -> set[str]:
    """The fields in which a token is issued or carried."""
    issuing = (
        reference.path
        for edge in protocol.edges_from(protocol.initial)
        for name, value in edge.transition.set.items()
        if name in protocol.token_variables
        for reference in value.references
    )
    return set(map(field_name, (*protocol.tokens, *issuing)))


def _distinct(positions: list[Position]) -> list[Position]:
    found: dict[str, Position] = {}
    for each in positions:
        found.setdefault(repr((each.state, each.variables)), each)
    return list(found.values())[:MOST_POSITIONS]
