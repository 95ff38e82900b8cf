"""Queues runs, and says who may see them."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from celery import current_app
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from certification.runs.models import AUDITION, OPEN, Finding, Purpose, Run, State
from portal.accounts.models import User, Viewer
from portal.accounts.organisations import organisations_of
from registry.services.models import Service

RING_AGAIN_AFTER = timedelta(seconds=10)


def runs_visible_to(viewer: Viewer) -> QuerySet[Run]:
    """Evidence is private to its parties, also once the service is listed."""
    own = organisations_of(viewer)
    shared = Run.readers.through.objects.filter(organisation__in=own).values("run")
    return Run.objects.filter(Q(organisation__in=own) | Q(id__in=shared)).select_related("service")


def auditions_of(service: Service) -> QuerySet[Run]:
    return service.runs.filter(AUDITION)


def enqueue(
    service: Service,
    purpose: Purpose,
    user: User | None = None,
    *,
    replayed: Finding | None = None,
    additions: Iterable[tuple[str, bytes]] = (),
) -> Run:
    """Gives the like run that is still open, if any. The caller holds the service's lock."""
    numbered = replayed.replays.all() if replayed else auditions_of(service)
    if not (run := numbered.filter(OPEN, purpose=purpose).first()):
        run = service.runs.create(
            purpose=purpose,
            organisation_id=service.provider_id,
            user=user,
            replayed=replayed,
            number=numbered.count() + 1,
            version_id=service.version_id,
            profile=service.profile,
            specification_id=service.specification_id,
            release=service.release,
            endpoint=service.endpoint,
            side_effects=service.side_effects,
            binding=service.binding,
        )
        for name, content in additions:
            run.additions.create(name=name, content=content)
        ring(run.id)
    return run


def ring(run_id: UUID) -> None:
    """Wakes a worker after commit. If the broker loses this, the sweep rings again."""

    def send() -> None:
        current_app.send_task("certification.runs.tasks.conduct_run", [str(run_id)], retry=False)

    due_at = timezone.now() + RING_AGAIN_AFTER
    if Run.objects.filter(id=run_id, state=State.QUEUED).update(due_at=due_at):
        transaction.on_commit(send, robust=True)
