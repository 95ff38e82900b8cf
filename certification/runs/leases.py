"""Which task conducts a run, and what happens when that task goes silent."""

from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from certification.runs.models import Run, State
from certification.runs.queue import ring
from portal.live import announce

LEASE = timedelta(seconds=15)


def claim(run_id: UUID) -> Run | None:
    """Nothing if the run is taken or finished, or must wait for another on its endpoint."""
    now, lease = timezone.now(), uuid4()
    try:
        with transaction.atomic():
            queued = Run.objects.filter(id=run_id, state=State.QUEUED)
            if not queued.update(
                state=State.RUNNING, lease=lease, due_at=now + LEASE, started_at=now, progress={}
            ):
                return None
            run = Run.objects.select_related("service").get(id=run_id)
            run.findings.all().delete()  # of an attempt that was cut off
    except IntegrityError:
        return None
    announce(run_id)
    return run


def held(run: Run) -> QuerySet[Run]:
    """The run's row, unless it has been finished or given to another task since it was read."""
    return Run.objects.filter(id=run.id, lease=run.lease).exclude(state=State.FINISHED)


def renew(run: Run, **changes: Any) -> bool:
    return bool(held(run).update(due_at=timezone.now() + LEASE, **changes))


def hand_back(run: Run) -> None:
    """For a worker that is shutting down. The next sweep finds the run another."""
    held(run).update(state=State.QUEUED, lease=None, due_at=timezone.now())
    announce(run.id)


def recover(everything: bool = False) -> None:
    """Queues again each run whose worker or message was lost."""
    overdue = Run.objects.all() if everything else Run.objects.filter(due_at__lte=timezone.now())
    overdue.filter(state=State.RUNNING).update(
        state=State.QUEUED, lease=None, interruptions=F("interruptions") + 1
    )
    waiting = overdue.filter(state=State.QUEUED).order_by("created_at")
    for run_id in list(waiting.values_list("id", flat=True)):
        ring(run_id)
