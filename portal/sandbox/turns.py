"""Shares a web server's sandboxes between the clients whose requests need them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from threading import Condition

from django.core.exceptions import ValidationError

AT_ONCE, OF_A_CLIENT, WAITING_OF_A_CLIENT = 8, 2, 6
WAIT_SECONDS = 15


@dataclass
class Asker:
    client: str
    has_turn: bool = False
    was_turned_away: bool = False


_asker: ContextVar[Asker | None] = ContextVar("asker", default=None)


class Busy(ValidationError):
    """Says nothing about the input, so it must never be kept as the result."""


class Turns:
    def __init__(self, at_once: int, of_one: int, seconds: float) -> None:
        self._at_once, self._of_one, self._seconds = at_once, of_one, seconds
        self._working, self._asking = Counter[str](), Counter[str]()
        self._freed = Condition()

    @contextmanager
    def taken(self, holder: str) -> Iterator[None]:
        """Raises `Busy` if no turn comes in time."""
        one = Counter([holder])
        with self._freed:
            self._asking += one
            try:
                # Each that waits holds a thread and a connection to the database.
                seconds = self._seconds if self._asking[holder] <= WAITING_OF_A_CLIENT else 0
                if not self._freed.wait_for(lambda: self._has_room_for(holder), seconds):
                    raise Busy(self._obstacle(holder))
            finally:
                self._asking -= one
            self._working += one
        try:
            yield
        finally:
            with self._freed:
                self._working -= one
                self._freed.notify_all()

    def _has_room_for(self, holder: str) -> bool:
        """Half of the room is kept for those who have none."""
        own, total = self._working[holder], self._working.total()
        return own < self._of_one and total < (self._at_once // 2 if own else self._at_once)

    def _obstacle(self, holder: str) -> str:
        if self._working[holder]:
            return "The portal is still working on your earlier requests. Try again when they end."
        return "The portal is busy with other requests. Try again in a minute."


_sandboxes = Turns(AT_ONCE, OF_A_CLIENT, WAIT_SECONDS)


@contextmanager
def asked_by(client: str) -> Iterator[Asker]:
    before = _asker.set(asker := Asker(client))
    try:
        yield asker
    finally:
        _asker.reset(before)


@contextmanager
def turn() -> Iterator[None]:
    """A task takes none, since its worker has few threads. Nor does work inside another turn."""
    if not (asker := _asker.get()) or asker.has_turn:
        yield
        return
    try:
        with _sandboxes.taken(asker.client):
            asker.has_turn = True
            yield
    finally:
        asker.was_turned_away |= not asker.has_turn
        asker.has_turn = False
