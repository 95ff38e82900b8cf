"""Where the ledgers are kept."""

from collections import defaultdict
from collections.abc import Callable
from threading import Lock
from time import monotonic, time
from typing import Protocol, TypeVar

from portal.network.pacing.ledger import Ledger

Result = TypeVar("Result")
Change = Callable[[list[Ledger], float], Result]


class StoreAway(Exception):
    pass


class Store(Protocol):
    def update(self, keys: list[str], change: Change[Result]) -> tuple[Result, float]:
        """Calls `change` with the ledgers and the store's time, as one atomic step.

        Gives its result, and what turns the store's time into that of the monotonic clock.
        """


class MemoryStore:
    def __init__(self, clock: Callable[[], float] = time) -> None:
        self.clock, self._lock = clock, Lock()
        self._ledgers: defaultdict[str, Ledger] = defaultdict(Ledger)

    def update(self, keys: list[str], change: Change[Result]) -> tuple[Result, float]:
        with self._lock:
            now = self.clock()
            offset = monotonic() - now
            return change([self._ledgers[key] for key in keys], now), offset
