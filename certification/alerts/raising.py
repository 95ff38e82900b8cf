"""Opens and resolves alerts, in the caller's transaction and under its lock on the service.

The messages are queued in that transaction too, so none is lost or made twice.
"""

from collections.abc import Iterable
from uuid import UUID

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
        alert.notices.create(organisation=party, muted_until=muted.get(party.id, alert.created_at))
    _tell(alert)


def resolve(alert: Alert, resolution: str) -> None:
    alert.resolved_at, alert.resolution = timezone.now(), resolution
    alert.save(update_fields=["resolved_at", "resolution"])
    alert.notices.update(is_open=False)
    _tell(alert)


def _tell(alert: Alert) -> None:
    message = messages.about(alert)
    notices = list(alert.notices.select_related("organisation"))
    announce(alert.id, alert.subject, *(each.organisation_id for each in notices))
    for party in (each.organisation for each in notices if not each.is_muted):
        destinations = list(party.destinations.exclude(confirmed_at=None))
        for destination in destinations:
            outbox.queue(destination, message, alert)
        if all(each.channel != "email" for each in destinations):
            notify(party, message.title, message.text)
