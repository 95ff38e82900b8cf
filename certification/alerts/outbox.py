"""Queues messages with the change that they report, and posts each hook's in order."""

from dataclasses import asdict
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from certification.alerts.channels import CHANNELS
from certification.alerts.channels.base import Hook
from certification.alerts.messages import CONFIRMATION, Message
from certification.alerts.models import Alert, Delivery, Destination
from portal.accounts.sealing import seal, unseal
from portal.celery import ring_for
from portal.live import announce
from portal.network.client import fetch
from portal.storage.batches import delete_in_batches
from registry.services.addresses import portal_policy

LEASE = timedelta(minutes=1)
PAUSES = (5, 30, 120, 600, 1_800, 3_600, 7_200, 14_400, 28_800, 28_800)  # about a day in all
KEPT = timedelta(days=30)
GONE = 410


def queue(destination: Destination, message: Message, alert: Alert | None = None) -> None:
    delivery = Delivery(
        organisation_id=destination.organisation_id,
        destination=destination,
        label=destination.label,
        alert=alert,
        event=message.event,
        sealed_message=seal(asdict(message)),
    )
    CHANNELS[destination.channel].take(delivery, destination.secrets["address"], message)
    delivery.save()
    if delivery.state == Delivery.State.QUEUED:
        _ring()


def deliver_due() -> None:
    """Organisations take turns, so that one's silent hooks do not hold up another's alerts."""
    served: set[UUID] = set()
    while delivery := _due().exclude(organisation__in=served).first() or _due().first():
        if delivery.organisation_id in served:
            served.clear()
        served.add(delivery.organisation_id)
        # If this worker dies, the lease lapses and another takes the delivery.
        unclaimed = Delivery.objects.filter(id=delivery.id, due_at=delivery.due_at)
        if unclaimed.update(due_at=timezone.now() + LEASE, attempts=F("attempts") + 1):
            _deliver(delivery)


def retry(delivery: Delivery) -> None:
    failed = Delivery.objects.filter(id=delivery.id, state=Delivery.State.FAILED)
    again = failed.exclude(destination=None).exclude(event=CONFIRMATION)
    if not again.update(state=Delivery.State.QUEUED, attempts=0, due_at=timezone.now()):
        raise ValidationError("Only an alert that failed to reach a hook can be sent again.")
    announce(delivery.organisation_id)
    _ring()


def forget_old() -> None:
    old = Delivery.objects.filter(created_at__lt=timezone.now() - KEPT)
    delete_in_batches(old.exclude(state=Delivery.State.QUEUED))


def _due() -> QuerySet[Delivery]:
    """Only each destination's oldest, so that no resolution overtakes its alert."""
    queued = Delivery.objects.filter(state=Delivery.State.QUEUED, destination__isnull=False)
    earlier = queued.filter(
        destination=OuterRef("destination"), created_at__lt=OuterRef("created_at")
    )
    due = queued.filter(~Exists(earlier), due_at__lte=timezone.now())
    return due.select_related("destination").order_by("due_at")


def _deliver(delivery: Delivery) -> None:
    assert delivery.destination
    hook, secrets = CHANNELS[delivery.destination.channel], delivery.destination.secrets
    assert isinstance(hook, Hook)
    message = Message(**unseal(delivery.sealed_message))
    request = hook.request(secrets["address"], secrets["key"], f"msg_{delivery.id.hex}", message)
    answer = fetch(request, portal_policy())
    state, failure, pause = Delivery.State.SENT, "", 0
    if not 200 <= answer.status < 300:
        cause = answer.failure.value if answer.failure else f"it answered {answer.status}"
        failure = f"Not delivered: {cause}."
        # Nobody has agreed yet to be called at an address that is still to be confirmed.
        is_final = answer.status == GONE or message.event == CONFIRMATION
        if is_final or delivery.attempts >= len(PAUSES):
            state = Delivery.State.FAILED
        else:
            state, pause = Delivery.State.QUEUED, PAUSES[delivery.attempts]
    due_at = timezone.now() + timedelta(seconds=pause)
    Delivery.objects.filter(id=delivery.id).update(state=state, failure=failure, due_at=due_at)
    announce(delivery.organisation_id)


def _ring() -> None:
    ring_for("certification.alerts.tasks.deliver_hooks")
