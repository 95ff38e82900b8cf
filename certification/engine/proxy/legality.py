"""Decides whether one call keeps to a dependency's interface and protocols."""

import re
from dataclasses import dataclass, field

from certification.engine.bindings.serving import Heard, Incoming
from certification.engine.identifiers.fields import scalars
from certification.engine.proxy.ledger import Entry, Ledger, Order
from certification.engine.proxy.watch import Window
from registry.descriptions.values.shapes import Value

COOKIE = re.compile(r"[^;\s]+=[^;\s]*")


@dataclass(eq=False)
class Hearing:
    """`breach` says what is wrong with the call, and `kind` in a word."""

    request: Incoming
    window: Window | None
    heard: Heard | None = None
    entries: list[Entry] = field(default_factory=list)
    breach: str = ""
    kind: str = ""
    is_excused: bool = False  # the breach is not the caller's fault
    is_made_up: bool = False  # it is invalid only by values that a mock made up

    @property
    def is_legal(self) -> bool:
        return not self.entries or any(each.order is Order.LEGAL for each in self.entries)


def hear(request: Incoming, heard: Heard, window: Window | None, ledgers: list[Ledger]) -> Hearing:
    operation, hearing = heard.responder.operation, Hearing(request, window, heard)
    if heard.breach:
        hearing.breach, hearing.kind = f"{operation.name} is not valid: {heard.breach}", "content"
        return hearing
    cookies = COOKIE.findall(request.headers.get("cookie", ""))
    episode = window.episode if window else None
    naming = [each for each in ledgers if operation.name in each.protocol.operations]
    hearing.entries = [each.enter(operation, heard.inputs, cookies, episode) for each in naming]
    if naming and all(each.order is Order.ILLEGAL for each in hearing.entries):
        first = hearing.entries[0]
        hearing.breach, hearing.kind = first.ledger.why_illegal(first), "order"
        hearing.is_excused = bool(window and _is_testers(first.stranger, window))
        for each in hearing.entries:
            each.ledger.refuse(each)
    return hearing


def cookies_set(headers: list[tuple[str, str]]) -> list[str]:
    return [v.partition(";")[0].strip() for name, v in headers if name.lower() == "set-cookie"]


def values_of(message: Value) -> set[str]:
    return {text for _, text in scalars(message)}


def _is_testers(token: str, window: Window) -> bool:
    """Whether the tester made the token up. Only the dependency can tell that it is none."""
    intent, earlier = window.intent, window.episode.turns
    if not token or token not in values_of(intent.inputs):
        return False
    answers = (turn.answer.result for turn in earlier if turn.answer)
    return not any(token in values_of(each) for each in answers)
