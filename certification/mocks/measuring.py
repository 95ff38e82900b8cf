"""Measures a specification's strength in the background, one at a time."""

from contextlib import closing
from datetime import timedelta
from time import monotonic
from typing import Any
from uuid import UUID, uuid4

from celery import current_app
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from certification.mocks.job import measure
from certification.mocks.models import Measurement
from certification.runs.conduct import stopping
from certification.runs.leases import LEASE
from certification.runs.models import State
from portal.live import announce
from portal.sandbox.jobs import Aborted, stream
from registry.specifications.models import Specification

MOST_SECONDS = 600
WRITE_SECONDS = 0.5
RING_AGAIN_AFTER = timedelta(seconds=5)


def measurement_of(specification: Specification) -> Measurement | None:
    return Measurement.objects.filter(specification=specification).first()


def request_measurement(specification: Specification) -> Measurement:
    """It is seeded and the files never change, so only a failed one is made again."""
    if not (specification.summary["protocols"] or specification.summary["suites"]):
        raise ValidationError("An interface alone has no strength. Add a protocol or a suite.")
    Measurement.objects.filter(specification=specification).exclude(failure="").delete()
    measurement, _ = Measurement.objects.get_or_create(specification=specification)
    _ring_next()
    return measurement


def conduct(measurement_id: UUID) -> None:
    if stopping.is_set() or (held := _claim(measurement_id)) is None:
        return
    try:
        ending = _follow(held)
    except Aborted as error:
        ending = {"failure": f"The measurement {error}. 'audition strength' has no such limits."}
    if ending:
        held.update(state=State.FINISHED, lease=None, **ending)
    else:
        held.update(state=State.QUEUED, lease=None)
    announce(measurement_id)
    _ring_next()


def recover() -> None:
    lapsed = Measurement.objects.filter(state=State.RUNNING, due_at__lte=timezone.now())
    lapsed.update(state=State.FINISHED, lease=None, failure="The measurement lost its worker.")
    _ring_next()


def _ring_next() -> None:
    if Measurement.objects.filter(state=State.RUNNING).exists():
        return
    now, queued = timezone.now(), Measurement.objects.filter(state=State.QUEUED)
    first = queued.order_by("created_at").values_list("id", flat=True).first()
    if first and queued.filter(id=first, due_at__lte=now).update(due_at=now + RING_AGAIN_AFTER):
        task = "certification.mocks.tasks.measure_strength"
        transaction.on_commit(
            lambda: current_app.send_task(task, [str(first)], retry=False), robust=True
        )


def _claim(measurement_id: UUID) -> QuerySet[Measurement] | None:
    """The row, for as long as it is this task's."""
    row, lease = Measurement.objects.filter(id=measurement_id), uuid4()
    try:
        with transaction.atomic():
            is_taken = row.filter(state=State.QUEUED).update(
                state=State.RUNNING, lease=lease, due_at=timezone.now() + LEASE
            )
    except IntegrityError:
        return None
    return row.filter(lease=lease) if is_taken else None


def _follow(held: QuerySet[Measurement]) -> dict[str, Any] | None:
    """Gives the result or the failure, or nothing if the measurement has to be let go."""
    measurement = held.get()
    files = measurement.specification.contents()
    progress: Any = {}
    write_at = 0.0
    with closing(stream(measure, files, seconds=MOST_SECONDS)) as messages:
        for message in messages:
            kind, progress = message or ("progress", progress)
            if kind != "progress":
                return {kind: progress}
            if monotonic() >= write_at:
                write_at = monotonic() + WRITE_SECONDS
                is_held = held.update(progress=progress, due_at=timezone.now() + LEASE)
                if stopping.is_set() or not is_held:
                    return None
                announce(measurement.id)
    raise Aborted("ended without a result")
