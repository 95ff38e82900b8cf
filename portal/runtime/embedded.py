"""A Celery worker and beat as threads of the web server's process."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any

from celery.beat import EmbeddedService
from celery.worker import WorkController, state

from certification.runs.conduct import stopping
from portal.celery import app

STOP_SECONDS = 10


@contextmanager
def worker_and_beat() -> Iterator[None]:
    worker = WorkController(
        app=app, without_heartbeat=True, without_mingle=True, without_gossip=True
    )
    working = Thread(target=worker.start, name="Worker", daemon=True)
    working.start()
    beat: Any = EmbeddedService(app, thread=True, scheduler_cls=app.conf.beat_scheduler)
    beat.start()
    try:
        yield
    finally:
        stopping.set()
        # An exit status, as Celery's own signal handler sets it.
        state.should_stop = 0  # type: ignore[assignment]
        beat.stop()
        working.join(STOP_SECONDS)
