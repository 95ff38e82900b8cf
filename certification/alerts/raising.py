"""Opens and resolves alerts, in the caller's transaction and under its lock on the service.

The messages are queued in that transaction too, so none is lost or made twice.
"""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from certification.alerts import messages, outbox
from certification.alerts.models import Alert, Notice
from portal.accounts.mail import notify
from portal.accounts.models import Organisation
from portal.live import announce


def open_alerts(subject: UUID) -> QuerySet[Alert]:
    return Alert.objects.filter(subject=subject, resolved_at=None)


def raise_alert(alert: Alert, parties: Iterable[Organisation]) -> None:
    alert.save()
    alike = Notice.objects.filter(alert__subject=alert.subject, alert__kind=alert.kind)
    muted = dict(alike.order_by().values_list("organisation").annotate(Max("muted_until")))
    for party in parties:
        until = muted.get(party.id, alert.created_at)
        is_withheld = until > alert.created_at
        alert.notices.create(organisation=party, muted_until=until, is_withheld=is_withheld)
    _tell(alert)


def resolve(alert: Alert, resolution: str) -> None:
    alert.resolved_at, alert.resolution = timezone.now(), resolution
    alert.save(update_fields=["resolved_at", "resolution"])
    alert.notices.update(is_open=False)
    _tell(alert)


def tell_withheld() -> None:
    """Of alerts that opened during a mute, and have outlasted it."""
    due = Notice.objects.filter(is_open=True, is_withheld=True, muted_until__lte=timezone.now())
    for notice in due.select_related("alert__service", "organisation"):
        with transaction.atomic():
            if due.filter(id=notice.id).update(is_withheld=False):
                _send(notice.alert, notice.organisation)
                announce(notice.alert_id, notice.organisation_id)


def _tell(alert: Alert) -> None:
    notices = list(alert.notices.select_related("organisation"))
    announce(alert.id, alert.subject, *(each.organisation_id for each in notices))
    for notice in notices:
        if not (notice.is_muted or notice.is_withheld):
            _send(alert, notice.organisation)


def _send(alert: Alert, party: Organisation) -> None:
    message = messages.about(alert)
    destinations = list(party.destinations.exclude(confirmed_at=None))
    for destination in destinations:
        outbox.queue(destination, message, alert)
    if all(each.channel != "email" for each in destinations):
        notify(party, message.title, message.text)
