"""Which job comes next, which task holds it, and what happens when that task goes silent."""

from datetime import UTC, datetime
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from certification.jobs.models import RUNNING, Job
from certification.runs.leases import LEASE
from certification.runs.models import OPEN, State
from portal.celery import ring_for
from portal.live import announce

MOST_OPEN = 20  # of one organisation
MOST_INTERRUPTIONS = 3
RING_SECONDS = 3
NEVER = datetime.min.replace(tzinfo=UTC)

Queued = TypeVar("Queued", bound=Job)


def enqueue(job: Queued) -> Queued:
    if job.organisation.jobs.filter(OPEN).count() >= MOST_OPEN:
        raise ValidationError(
            f"{job.organisation} has {MOST_OPEN} jobs waiting. Let one finish, or cancel one."
        )
    job.kind = job._meta.label
    job.save()
    announce(job.organisation_id)
    ring()
    return job


def cancel(job: Job) -> None:
    """Its worker finds the lease gone, and kills the sandbox."""
    if not end(job, Job.objects.filter(OPEN, id=job.id), cancelled=True, failure="Cancelled."):
        raise ValidationError("This job has already finished.")


def end(job: Job, row: QuerySet[Job], **ending: Any) -> bool:
    has_ended = row.update(state=State.FINISHED, lease=None, **ending)
    announce(job.id, job.organisation_id)
    ring()
    return bool(has_ended)


def ring() -> None:
    """The message names no job: whichever worker hears it takes the one whose turn it is."""
    if _free_seat() is not None and _waiting().exists():
        ring_for("certification.jobs.tasks.conduct_next", expires=RING_SECONDS)


def fairest() -> UUID | None:
    """Organisations take turns, and so do the users within one."""
    if not (waiting := list(_waiting().values_list("organisation", "user", "created_at", "id"))):
        return None
    served = Job.objects.filter(organisation__in={e[0] for e in waiting}).exclude(started_at=None)
    turns = served.values_list("organisation", "user").annotate(at=Max("started_at")).order_by("at")
    of_organisations = {organisation: at for organisation, _, at in turns}
    of_users = {(organisation, user): at for organisation, user, at in turns}
    first = min(
        waiting, key=lambda e: (of_organisations.get(e[0], NEVER), of_users.get(e[:2], NEVER), e[2])
    )
    return first[3]


def claim(job_id: UUID) -> QuerySet[Job] | None:
    """The row, for as long as it is this task's. Nothing if it is taken, or has to wait."""
    row, lease, now = Job.objects.filter(id=job_id), uuid4(), timezone.now()
    if (seat := _free_seat()) is None:
        return None
    try:
        with transaction.atomic():
            is_taken = row.filter(state=State.QUEUED).update(
                state=State.RUNNING, lease=lease, seat=seat, started_at=now, due_at=now + LEASE
            )
    except IntegrityError:
        return None
    return row.filter(lease=lease) if is_taken else None


def recover() -> None:
    """Queues again each job whose worker was lost, and rings again for a lost message."""
    lapsed = Job.objects.filter(RUNNING, due_at__lte=timezone.now())
    for job in lapsed.filter(interruptions__gte=MOST_INTERRUPTIONS - 1):
        failure = f"The job lost its worker {MOST_INTERRUPTIONS} times."
        end(job, lapsed.filter(id=job.id), failure=failure)
    lapsed.update(state=State.QUEUED, lease=None, progress={}, interruptions=F("interruptions") + 1)
    ring()


def _waiting() -> QuerySet[Job]:
    busy = Job.objects.filter(RUNNING).values("organisation")
    return Job.objects.filter(state=State.QUEUED).exclude(organisation__in=busy)


def _free_seat() -> int | None:
    taken = set(Job.objects.filter(RUNNING).values_list("seat", flat=True))
    return next((each for each in range(settings.JOBS_AT_ONCE) if each not in taken), None)
