"""Ctrl+C, and the SIGTERM with which a pipeline cancels a job."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer
from time import monotonic

SIGNALS = (signal.SIGINT, signal.SIGTERM)
ECHO_SECONDS = 1  # `timeout` and `make` pass on a signal that their whole group has had already
RETRY_SECONDS = 0.05


class Stop:
    """Turns either signal into `KeyboardInterrupt`, or into a wish while it is `deferred`."""

    def __init__(self) -> None:
        self.received = 0  # the first signal's number
        self._since = 0.0
        self._is_deferred = self._was_lost = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        self.received = 0
        # SIGINT too, since a script's background job starts by ignoring it.
        handlers = {number: signal.signal(number, self._receive) for number in SIGNALS}
        hook = sys.unraisablehook
        sys.unraisablehook = lambda lost: self._retry(lost.exc_type) or hook(lost)
        try:
            yield
        finally:
            sys.unraisablehook = hook
            for number, handler in handlers.items():
                signal.signal(number, handler)

    @contextmanager
    def deferred(self) -> Iterator[Callable[[], bool]]:
        """Gives a way to ask whether to stop. A second signal still interrupts."""
        self._is_deferred = True
        try:
            yield lambda: bool(self.received)
        finally:
            self._is_deferred = False

    def _receive(self, number: int, _frame: object) -> None:
        if not self.received:
            self.received, self._since = number, monotonic()
            if self._is_deferred:
                return
        elif monotonic() - self._since < ECHO_SECONDS and not self._was_lost:
            return
        self._was_lost = False
        raise KeyboardInterrupt

    def _retry(self, kind: type[BaseException]) -> bool:
        """Python drops an exception that strikes in a `__del__`, and z3 runs many of those."""
        if kind is KeyboardInterrupt:
            self._was_lost = True
            Timer(RETRY_SECONDS, signal.raise_signal, [signal.SIGINT]).start()
        return kind is KeyboardInterrupt


STOP = Stop()
