"""Queues runs, and says who may see them."""

from datetime import timedelta
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from certification.runs.models import AUDITION, OPEN, Finding, Run, State
from portal.accounts.models import Viewer
from portal.accounts.organisations import organisations_of
from registry.services.models import Service

RING_AGAIN_AFTER = timedelta(seconds=10)


def runs_visible_to(viewer: Viewer) -> QuerySet[Run]:
    """Evidence is the provider's alone, also once the service is listed."""
    runs = Run.objects.filter(service__provider__in=organisations_of(viewer))
    return runs.select_related("service")


def auditions_of(service: Service) -> QuerySet[Run]:
    return service.runs.filter(AUDITION)


def enqueue(service: Service, replayed: Finding | None = None) -> Run:
    """Gives the like run that is still open, if any. The caller holds the service's lock."""
    alike = service.runs.filter(replayed=replayed)
    if not (run := alike.filter(OPEN).first()):
        run = service.runs.create(
            replayed=replayed,
            number=alike.count() + 1,
            specification_id=service.specification_id,
            release=service.release,
            endpoint=service.endpoint,
            side_effects=service.side_effects,
            binding=service.binding,
        )
        ring(run.id)
    return run


def ring(run_id: UUID) -> None:
    """Wakes a worker after commit. If the broker loses this, the sweep rings again."""

    def send() -> None:
        current_app.send_task("certification.runs.tasks.conduct_run", [str(run_id)], retry=False)

    due_at = timezone.now() + RING_AGAIN_AFTER
    if Run.objects.filter(id=run_id, state=State.QUEUED).update(due_at=due_at):
        transaction.on_commit(send, robust=True)
