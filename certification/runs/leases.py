"""Which task conducts a run, and what happens when that task goes silent."""

from datetime import timedelta
from typing import Any
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from certification.runs.fairness import fairest, occupants, would_disturb
from certification.runs.models import Checkpoint, Run, State
from certification.runs.queue import ring
from portal.live import announce

LEASE = timedelta(seconds=15)
FIRST_PAUSE = 2
CLAIMING_LOCK = 0x52554E53


@transaction.atomic
def claim(run_id: UUID) -> Run | None:
    """Nothing if the run is taken or finished, or must wait for another on its endpoint."""
    _take_turns()
    queued = Run.objects.filter(id=run_id, state=State.QUEUED)
    if not (run := queued.first()) or would_disturb(run, occupants()):
        return None
    now = timezone.now()
    if not queued.update(
        state=State.RUNNING,
        lease=uuid4(),
        due_at=now + LEASE,
        started_at=Coalesce("started_at", now),
        served_at=now,
        waits_for="",
        waits_until=None,
    ):
        return None
    if not Checkpoint.objects.filter(run=run).exists():
        run.findings.all().delete()  # of an attempt that was cut off
        Run.objects.filter(id=run_id).update(progress={})
    announce(run_id, run.organisation_id)
    return Run.objects.select_related("service").get(id=run_id)


@transaction.atomic
def claim_next(scheduled: bool) -> Run | None:
    _take_turns()
    if not (run := fairest(scheduled)):
        return None
    ring(scheduled)  # another worker may find another
    return claim(run.id)


@transaction.atomic
def move(run: Run, place: str) -> bool:
    """For a run whose endpoint turns out to be elsewhere. False if it must wait its turn there."""
    _take_turns()
    run.place = place
    return renew(run, place=place) and not would_disturb(run, occupants())


def _take_turns() -> None:
    """Two workers must not both find an endpoint free. SQLite has one writer anyway."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [CLAIMING_LOCK])


def held(run: Run) -> QuerySet[Run]:
    """The run's row, unless it has been finished or given to another task since it was read."""
    return Run.objects.filter(id=run.id, lease=run.lease).exclude(state=State.FINISHED)


def renew(run: Run, **changes: Any) -> bool:
    run.due_at = timezone.now() + LEASE
    return bool(held(run).update(due_at=run.due_at, **changes))


def seconds_left(run: Run) -> float:
    return (run.due_at - timezone.now()).total_seconds()


def hand_back(run: Run, seconds: float = 0, reason: str = "", **changes: Any) -> bool:
    """Queues the run again, to be due after so many seconds."""
    due_at = timezone.now() + timedelta(seconds=seconds)
    changes |= {"waits_for": reason, "waits_until": due_at if seconds else None}
    was_held = held(run).update(state=State.QUEUED, lease=None, due_at=due_at, **changes)
    announce(run.id, run.organisation_id)
    return bool(was_held)


def interrupt(run: Run) -> None:
    """Each pause is longer, so that a run outlasts a short outage before it is given up."""
    pause = FIRST_PAUSE * 3**run.interruptions
    hand_back(run, pause, "the portal to recover", interruptions=F("interruptions") + 1)


def ring_if_due() -> None:
    for scheduled in (False, True):
        if fairest(scheduled):
            ring(scheduled)


def recover(everything: bool = False) -> None:
    """Queues again each run whose worker or message was lost."""
    overdue = Run.objects.all() if everything else Run.objects.filter(due_at__lte=timezone.now())
    overdue.filter(state=State.RUNNING).update(
        state=State.QUEUED, lease=None, due_at=timezone.now(), interruptions=F("interruptions") + 1
    )
    ring_if_due()
