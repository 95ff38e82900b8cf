"""Tasks that beat starts. Each states its period where it is defined."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from celery import shared_task

from portal.celery import app

FIRST_TURN = 60  # at the latest: beat remembers nothing, and may never live for a long period
SHORTEST_LIFE = 10  # of a message, which the worker judges by its own clock


def every(seconds: float) -> Callable[[Callable[[], None]], Any]:
    """A turn that no worker has taken by the next one is dropped, so none are made up for."""

    def schedule(function: Callable[[], None]) -> Any:
        name = f"{function.__module__}.{function.__name__}"
        app.conf.beat_schedule[name] = {
            "task": name,
            "schedule": seconds,
            "options": {"expires": max(seconds, SHORTEST_LIFE)},
            "last_run_at": datetime.now(UTC) - timedelta(seconds=max(seconds - FIRST_TURN, 0)),
        }
        return shared_task(function)

    return schedule
