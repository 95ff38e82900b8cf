"""A worker or beat as a process of its own. Imported once Django is set up."""

import logging
import os
import socket
from collections.abc import Callable
from threading import Thread
from typing import Any

from celery import bootsteps
from celery.signals import setup_logging
from celery.utils.imports import symbol_by_name
from celery.worker import state

from certification.runs.tasks import keep_sweeping
from certification.supervision.models import Role
from certification.supervision.presence import present
from portal.celery import app
from portal.runtime.heap import settle_in
from portal.runtime.preparing import await_migrations
from portal.telemetry.pulse import EVERY_SECONDS


def run_worker() -> int:
    _prepare()
    with present(Role.WORKER) as reporter:
        app.steps["consumer"].add(_ticking_step(reporter.tick))
        worker = app.Worker(
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            quiet=True,
            without_heartbeat=True,
            without_mingle=True,
            without_gossip=True,
        )
        Thread(target=keep_sweeping, name="Sweep", daemon=True).start()
        worker.start()
    # Celery ends with 1 after Ctrl+C, though the worker did as it was asked.
    return int(worker.exitcode or 0) if state.should_stop is None else 0


def run_beat() -> int:
    _prepare()
    with present(Role.BEAT) as reporter:
        app.Beat(quiet=True, scheduler=_ticking_scheduler(reporter.tick)).run()
    return 0


def _prepare() -> None:
    logging.captureWarnings(True)
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they load every page, and Celery ignores the result
    await_migrations()
    settle_in()


@setup_logging.connect
def _keep_our_logging(**_: object) -> None:
    """Celery replaces the handlers unless something listens to this signal."""


def _ticking_step(tick: Callable[[], None]) -> type:
    class Ticking(bootsteps.StartStopStep):
        """Celery starts and stops it with each connection to the broker."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        timer: Any = None

        def start(self, consumer: Any) -> None:
            tick()
            self.timer = consumer.timer.call_repeatedly(EVERY_SECONDS, tick)

        def stop(self, consumer: Any) -> None:
            if self.timer:
                self.timer.cancel()

    return Ticking


def _ticking_scheduler(tick: Callable[[], None]) -> Any:
    class Ticking(symbol_by_name(app.conf.beat_scheduler)):  # type: ignore[misc]
        def tick(self, *arguments: Any, **options: Any) -> float:
            tick()
            return float(super().tick(*arguments, **options))

    return Ticking
