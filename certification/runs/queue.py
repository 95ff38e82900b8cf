"""Queues runs, and says who may see them."""

from datetime import timedelta
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from certification.runs.models import Run, State
from portal.accounts.models import Viewer
from portal.accounts.organisations import organisations_of
from registry.services.models import Service

RING_AGAIN_AFTER = timedelta(seconds=10)


def runs_visible_to(viewer: Viewer) -> QuerySet[Run]:
    """Evidence is the provider's alone, also once the service is listed."""
    runs = Run.objects.filter(service__provider__in=organisations_of(viewer))
    return runs.select_related("service")


def open_run(service: Service) -> Run | None:
    return service.runs.exclude(state=State.FINISHED).first()


def enqueue(service: Service) -> None:
    """Does nothing while the service has an open run. The caller holds the service's lock."""
    if not open_run(service):
        run = service.runs.create(
            number=service.runs.count() + 1,
            specification_id=service.specification_id,
            release=service.release,
            endpoint=service.endpoint,
            side_effects=service.side_effects,
            binding=service.binding,
        )
        ring(run.id)


def ring(run_id: UUID) -> None:
    """Wakes a worker after commit. If the broker loses this, the sweep rings again."""

    def send() -> None:
        current_app.send_task("certification.runs.tasks.conduct_run", [str(run_id)], retry=False)

    due_at = timezone.now() + RING_AGAIN_AFTER
    if Run.objects.filter(id=run_id, state=State.QUEUED).update(due_at=due_at):
        transaction.on_commit(send, robust=True)
