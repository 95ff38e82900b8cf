"""Keeps a child for a while after its answer, so that the next question need not start one."""

from collections.abc import Callable, Hashable
from threading import Lock, Timer
from typing import Any

from portal.sandbox.jobs import Resident

MOST_IDLE = 4
IDLE_SECONDS = 30


class Lingerers:
    """For children whose answers do not depend on earlier questions, so any may be ended."""

    def __init__(self) -> None:
        self._idle: dict[Hashable, tuple[Resident, Timer]] = {}
        self._lock = Lock()

    def ask(
        self, key: Hashable, start: Callable[[], Resident], *question: Any, seconds: float
    ) -> Any:
        """A child serves one `key` only. Raises `Aborted`."""
        child, is_kept = self._take(key) or start().__enter__(), False
        try:
            answer = child.ask(*question, seconds=seconds, tick=lambda: None)
            is_kept = self._keep(key, child)
            return answer
        finally:
            if not is_kept:
                child.__exit__()

    def _keep(self, key: Hashable, child: Resident) -> bool:
        with self._lock:
            if key in self._idle or len(self._idle) >= MOST_IDLE:
                return False
            timer = Timer(IDLE_SECONDS, self._end, [key])
            timer.daemon = True
            self._idle[key] = child, timer
            timer.start()
            return True

    def _take(self, key: Hashable) -> Resident | None:
        with self._lock:
            child, timer = self._idle.pop(key, (None, None))
        if timer:
            timer.cancel()
        return child

    def _end(self, key: Hashable) -> None:
        if child := self._take(key):
            child.__exit__()
