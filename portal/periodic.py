"""Tasks that beat starts. Each states its period where it is defined."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import wraps
from threading import Semaphore
from typing import Any

from celery import shared_task

from portal.celery import app

FIRST_TURN = 60  # at the latest: beat remembers nothing, and may never live for a long period
SHORTEST_LIFE = 10  # of a message, which the worker judges by its own clock


def every(seconds: float, at_once: int | None = None) -> Callable[[Callable[[], None]], Any]:
    """A turn that no worker has taken by the next one is dropped, so none are made up for.

    So is one beyond `at_once` in a worker: a task that waits on others then leaves threads free.
    """

    def schedule(function: Callable[[], None]) -> Any:
        name = f"{function.__module__}.{function.__name__}"
        app.conf.beat_schedule[name] = {
            "task": name,
            "schedule": seconds,
            "options": {"expires": max(seconds, SHORTEST_LIFE)},
            "last_run_at": datetime.now(UTC) - timedelta(seconds=max(seconds - FIRST_TURN, 0)),
        }
        return shared_task(_at_most(at_once, function) if at_once else function)

    return schedule


def _at_most(at_once: int, function: Callable[[], None]) -> Callable[[], None]:
    slots = Semaphore(at_once)

    @wraps(function)
    def bounded() -> None:
        if slots.acquire(blocking=False):
            try:
                function()
            finally:
                slots.release()

    return bounded
