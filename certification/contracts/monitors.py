"""Starts, hurries and stops the monitors of contracts and certificates.

Unless a function takes it, the caller holds the service's lock.
"""

import json
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from certification.alerts.raising import open_alerts, resolve
from certification.certificates.models import IN_FORCE, Certificate
from certification.contracts.models import RETESTS, Contract, Monitor, Outcome, midnight
from certification.runs.models import OPEN, Run, Verdict
from certification.runs.recording import abandon
from registry.services.listing import locked

AT_A_TIME = 200


def start(contract: Contract) -> Monitor:
    """Its first check is due at once, or by its schedule once its period starts."""
    monitor = Monitor.objects.filter(contract=contract).first() or Monitor(contract=contract)
    monitor.service_id, monitor.key = contract.service_id, key_of(contract)
    monitor.spread = contract.schedule.spread(monitor.phase)
    now, start = timezone.now(), midnight(contract.starts_on)
    if start <= now:
        monitor.due_at = now
    elif contract.schedule.cron:
        monitor.due_at = contract.schedule.after(start - timedelta(seconds=1), monitor.phase)
    else:
        monitor.due_at = start + monitor.spread
    monitor.save()
    return monitor


def key_of(contract: Contract) -> str:
    """Equal where one run serves both. Keyed, since it is made of secrets."""
    parts = [
        *(contract.service_id, contract.specification_id, contract.binding, contract.mode),
        *(contract.on_test_endpoint, contract.side_effects, contract.supplies),
        contract.sealed_supplies and contract.origin,
        [each["text"] for each in contract.suites],
        contract.subscriber_id == contract.service.provider_id,  # whose runs get its own secrets
    ]
    text = json.dumps(parts, default=str, sort_keys=True)
    return salted_hmac("monitor", text, algorithm="sha256").hexdigest()


def stop(monitor: Monitor, resolution: str) -> None:
    monitor.due_at = None
    monitor.save(update_fields=["due_at"])
    runs = list(Run.objects.filter(OPEN, checks__monitor=monitor))
    monitor.checks.filter(outcome=Outcome.PENDING).delete()
    for run in (each for each in runs if not each.checks.exists()):  # others may share it
        abandon(run, Verdict.INCONCLUSIVE, "The check was stopped.")
    for alert in open_alerts(monitor.subject.id):
        resolve(alert, resolution)


def hurry(monitors: QuerySet[Monitor], moment: datetime | None = None) -> None:
    """Brings their next check forward, though never to before a contract's period."""
    moment = moment or timezone.now()
    waiting = monitors.filter(due_at__gt=moment).exclude(contract__starts_on__gt=moment.date())
    waiting.update(due_at=moment)


def follow_certificates() -> None:
    """Each certificate that is in force has a running monitor, and no other has."""
    now = timezone.now()
    unwatched = Certificate.objects.filter(status__in=IN_FORCE, monitor=None)
    fresh = []
    for certificate, service in unwatched.values_list("id", "service")[:AT_A_TIME]:
        monitor = Monitor(service_id=service, certificate_id=certificate, key=certificate.hex)
        monitor.spread = RETESTS.spread(monitor.phase)
        monitor.due_at = RETESTS.after(now, monitor.phase)
        fresh.append(monitor)
    Monitor.objects.bulk_create(fresh, ignore_conflicts=True)
    running = Monitor.objects.filter(due_at__isnull=False, certificate__isnull=False)
    for monitor in running.filter(~Q(certificate__status__in=IN_FORCE)):
        with transaction.atomic():
            locked(monitor.service)
            stop(monitor, "The certificate is no longer in force, so this is no longer checked.")
