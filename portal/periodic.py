"""Tasks that beat starts. Each states its period where it is defined."""

from collections.abc import Callable
from typing import Any

from celery import shared_task

from portal.celery import app


def every(seconds: float) -> Callable[[Callable[[], None]], Any]:
    """A turn that no worker has taken by the next one is dropped, so none pile up."""

    def schedule(function: Callable[[], None]) -> Any:
        name = f"{function.__module__}.{function.__name__}"
        entry = {"task": name, "schedule": seconds, "options": {"expires": seconds}}
        app.conf.beat_schedule[name] = entry
        return shared_task(function)

    return schedule
