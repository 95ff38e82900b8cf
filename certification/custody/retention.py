"""Deletes what has outlived the operator's retention period. Evidence never does."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import PROTECT, SET_NULL, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from certification.alerts.models import Alert, Delivery
from certification.contracts.models import Contract, Stage
from certification.custody.references import unreferenced
from certification.processes.models import ProcessJob
from certification.runs.models import Run, State
from portal.storage.batches import delete_in_batches


def forget_old() -> None:
    now = timezone.now()
    delete_in_batches(Session.objects.filter(expire_date__lt=now))
    if settings.RETENTION_DAYS:
        limit = now - timedelta(days=settings.RETENTION_DAYS)
        for rows in (_runs(limit), _process_jobs(limit), _alerts(limit)):
            delete_in_batches(rows)


def _runs(limit: datetime) -> QuerySet[Any]:
    """Not one that a certificate, a review or any other record names, nor the last of its kind."""
    about = {"about": Coalesce("subject", "service")}
    later = Run.objects.alias(**about).filter(
        **_same("service", "purpose", "organisation", "about"), number__gt=OuterRef("number")
    )
    old = Run.objects.alias(**about).filter(state=State.FINISHED, finished_at__lt=limit)
    old = old.filter(Exists(later) | Q(replayed__isnull=False))
    return unreferenced(old, PROTECT, SET_NULL).exclude(findings__replays__isnull=False)


def _process_jobs(limit: datetime) -> QuerySet[Any]:
    """A version's pages show its last job of each kind."""
    done = ProcessJob.objects.filter(state=State.FINISHED, failure="")
    later = done.filter(**_same("version", "action"), created_at__gt=OuterRef("created_at"))
    return ProcessJob.objects.filter(Exists(later), state=State.FINISHED, created_at__lt=limit)


def _alerts(limit: datetime) -> QuerySet[Any]:
    """Of contracts that have ended. A running one reports its breaches, as a certificate does."""
    ended = Contract.objects.filter(stage=Stage.ENDED).values("id")
    old = Alert.objects.filter(resolved_at__lt=limit, subject__in=ended)
    return old.exclude(deliveries__state=Delivery.State.QUEUED)


def _same(*columns: str) -> dict[str, OuterRef]:
    return {each: OuterRef(each) for each in columns}
