"""Answers one caller from a store, and keeps what its supervisor wants to know of it."""

import logging
from dataclasses import replace
from math import inf
from threading import Lock
from time import monotonic
from uuid import uuid4

from portal.network.pacing.granting import FREE_BATCH, LONGEST_SILENCE, grant
from portal.network.pacing.ledger import Ledger
from portal.network.pacing.store import Store, StoreAway
from portal.network.pacing.terms import Ask, Grant, Limit, Wait

AWAY = Wait("turn", "the store of limits, which is not answering")

logger = logging.getLogger(__name__)


class Desk:
    """Its grants are on the monotonic clock, which all processes of a machine share."""

    def __init__(self, store: Store, limits: list[Limit]) -> None:
        self.limits = limits  # may be replaced at any time
        self.should_pause = False
        self.serves_until = inf  # after that the caller must wait, as when the store is away
        self.spent = self._unreported = 0
        self.excused = 0.0  # the seconds that the caller has waited
        self.waiting: Wait | None = None
        self.spacing = 0.0
        self._store, self._owner, self._lock = store, uuid4().hex, Lock()
        self._unbooked, self._back_off_until = 0, 0.0
        self._is_away = self._is_closed = False

    def answer(self, ask: Ask) -> Grant:
        with self._lock:
            self.spent += ask.spent
            self.excused, self.waiting = max(self.excused, ask.waited), ask.waiting
            given = self._consult(Ask(spent=ask.spent) if self._is_closed else ask)
            batch = int(min(given.count, given.allowance))
            self._unreported = batch if batch < FREE_BATCH else 0
            return given

    def close(self) -> None:
        """Gives back what the caller holds. If it was killed, its last batch counts as spent."""
        self._is_closed = True
        self.answer(Ask(spent=self._unreported))

    def _consult(self, ask: Ask) -> Grant:
        limits, now = self.limits, monotonic()
        self._unbooked += ask.spent
        self._back_off_until = max(self._back_off_until, now + ask.back_off)
        ask = replace(ask, spent=self._unbooked, back_off=self._back_off_until - now)

        def decide(ledgers: list[Ledger], time: float) -> Grant:
            told = replace(ask, left_at=time - (monotonic() - ask.left_at))
            return grant(limits, ledgers, self._owner, told, time)

        try:
            if now > self.serves_until and not self._is_closed:
                raise StoreAway("the caller's lease is overdue")
            given, offset = self._store.update([each.key for each in limits], decide)
        except StoreAway as error:
            if not self._is_away:
                logger.warning("Calls wait, since the store of limits is away: %s", error)
            self._is_away = True
            again = monotonic() + LONGEST_SILENCE
            return Grant(spacing=self.spacing, allowance=0, wait=AWAY, shortage=AWAY, ask_at=again)
        self._unbooked, self._back_off_until, self._is_away = 0, 0.0, False
        self.spacing, given.should_pause = given.spacing, self.should_pause
        given.start, given.end = given.start + offset, given.end + offset
        given.ask_at = given.ask_at and given.ask_at + offset
        given.wait, given.shortage = _shifted(given.wait, offset), _shifted(given.shortage, offset)
        return given


def _shifted(wait: Wait | None, offset: float) -> Wait | None:
    return replace(wait, until=wait.until + offset) if wait and wait.until else wait
