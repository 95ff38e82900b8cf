"""A process says every few seconds how it is: in its data folder, and to the others."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from importlib.metadata import version
from threading import Event, Thread
from time import monotonic
from typing import Any

from celery.signals import task_postrun
from celery.worker.state import active_requests
from django.conf import settings
from django.db import Error, connection
from django.db.models import QuerySet
from django.utils import timezone
from prometheus_client import generate_latest
from redis import Redis, RedisError

from certification.supervision.models import Presence, Role
from portal.live import announce
from portal.telemetry import metrics, pulse

TOPIC = "work"
REMEMBERED = timedelta(minutes=10)
REDIS_SECONDS = 2
NO_DATABASE, NO_REDIS = "It cannot write to the database.", "It cannot reach Redis."

logger = logging.getLogger(__name__)


class Reporter:
    """Reports from a thread, but only while the process's main loop keeps calling `tick`."""

    def __init__(self, role: Role) -> None:
        self.role, self.name = role, f"{socket.gethostname()}:{os.getpid()}"
        self._facts = {"role": role, "version": version("audition"), "started_at": timezone.now()}
        self._worked_at: datetime | None = None
        self._ticked_at: float | None = None
        self._complaint = ""
        self._leaving = Event()
        self._thread = Thread(target=self._keep_reporting, name="Presence", daemon=True)
        task_postrun.connect(self._note_task)

    def tick(self) -> None:
        is_first, self._ticked_at = self._ticked_at is None, monotonic()
        if is_first:
            logger.info("Ready as %s.", self.role)
            self._thread.start()

    def report(self) -> None:
        complaint = _of_redis()
        # A worker's loop also stands still while Redis is away, and a restart would not help that.
        if not complaint and monotonic() - (self._ticked_at or 0) > pulse.SILENT_SECONDS:
            return
        try:
            self._store(complaint)
        except Error:
            complaint = NO_DATABASE
        finally:
            connection.close()
        if complaint != self._complaint:
            logger.warning(complaint or "It is well again.")
        self._complaint = complaint
        with suppress(OSError):  # the pulse then fades
            pulse.write(settings.DATA_DIR, complaint)

    def leave(self) -> None:
        self._leaving.set()
        if self._thread.is_alive():
            self._thread.join(REDIS_SECONDS)
        pulse.clear(settings.DATA_DIR)
        with suppress(Error):
            Presence.objects.filter(name=self.name).delete()
        logger.info("Stopped as %s.", self.role)

    def _keep_reporting(self) -> None:
        while not self._leaving.is_set():
            self.report()
            self._leaving.wait(pulse.EVERY_SECONDS)

    def _store(self, complaint: str) -> None:
        Presence(
            name=self.name,
            seen_at=timezone.now(),
            worked_at=self._worked_at,
            tasks=len(active_requests),
            complaint=complaint,
            metrics=generate_latest(metrics.OWN).decode(),
            **self._facts,
        ).save()
        if self.role in (Role.WEB, Role.EMBEDDED) and not complaint:
            announce(TOPIC)

    def _note_task(self, sender: Any, state: str | None = None, **_: Any) -> None:
        self._worked_at = timezone.now()
        metrics.TASKS.labels(sender.name, str(state).lower()).inc()


@contextmanager
def present(role: Role) -> Iterator[Reporter]:
    gone = Presence.objects.exclude(name__in=remembered().values("name"))
    # On SQLite this process holds the data folder, so there is no other.
    (gone if settings.DATABASE_URL else Presence.objects.all()).delete()
    connection.close()
    reporter = Reporter(role)
    try:
        yield reporter
    finally:
        reporter.leave()


def remembered() -> QuerySet[Presence]:
    """A process that was killed stays a while, so that the operator learns of it."""
    return Presence.objects.filter(seen_at__gt=timezone.now() - REMEMBERED)


def _of_redis() -> str:
    if not settings.REDIS_URL:
        return ""
    waits = {"socket_timeout": REDIS_SECONDS, "socket_connect_timeout": REDIS_SECONDS}
    try:
        with Redis.from_url(settings.REDIS_URL, **waits) as redis:
            redis.ping()
    except RedisError:
        return NO_REDIS
    return ""
