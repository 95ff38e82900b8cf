"""Starts the checks that are due. Any number of passes may run at once, or be lost."""

import logging
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Min, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from certification.certificates.models import IN_FORCE
from certification.contracts import consent, history, maintenance, monitors
from certification.contracts.access import require_role
from certification.contracts.models import Check, Contract, Monitor, Outcome, Stage
from certification.runs.models import Run, State
from certification.runs.queue import enqueue
from portal.accounts.models import User
from portal.live import announce
from registry.services.listing import locked
from registry.services.models import Service

PASS_SECONDS = 2
MOST_RUNS = 100  # in one pass
LATE = timedelta(minutes=2)
REST = timedelta(seconds=10)  # between checks that are asked for by hand

logger = logging.getLogger(__name__)


def run_pass() -> int:
    """Gives the number of monitors that it served."""
    now = timezone.now()
    _spread_the_late(now)
    due = Monitor.objects.filter(due_at__lte=now).values_list("service", "key")
    served = 0
    for service, key, _ in due.annotate(first=Min("due_at")).order_by("first")[:MOST_RUNS]:
        try:
            served += _serve(Service(id=service), key)
        except Exception:  # one monitor's trouble must not hold up the others
            logger.exception("A check of service %s could not be started.", service)
    return served


@transaction.atomic
def check_now(contract: Contract, user: User) -> None:
    require_role(user, contract, "subscriber", "provider", "runner")
    if contract.stage != Stage.ACTIVE or contract.starts_on > timezone.now().date():
        raise ValidationError("Only a contract that is in force is checked.")
    _start_now(contract.monitor)


def retest_now(service: Service) -> None:
    monitors.follow_certificates()
    if not (monitor := service.monitors.filter(certificate__status__in=IN_FORCE).first()):
        raise ValidationError("This service has no certificate in force. Run its audition.")
    with transaction.atomic():
        _start_now(monitor)


def _start_now(monitor: Monitor) -> None:
    locked(monitor.service)
    if last := monitor.checks.first():
        if last.outcome == Outcome.PENDING:
            raise ValidationError("A check is under way.")
        if last.at > timezone.now() - REST:
            raise ValidationError("It was checked a moment ago. Try again in a few seconds.")
    monitors.hurry(Monitor.objects.filter(id=monitor.id))
    _serve(monitor.service, monitor.key)


@transaction.atomic
def _spread_the_late(now: datetime) -> None:
    """After downtime each is checked once, however often it was due, and not all at one time."""
    late = Monitor.objects.filter(due_at__lt=now - LATE).select_for_update(skip_locked=True)
    Monitor.objects.filter(id__in=late.values("id")).update(
        missed_since=Coalesce("missed_since", "due_at"), due_at=Value(now) + F("spread")
    )


@transaction.atomic
def _serve(service: Service, key: str) -> int:
    service, now = locked(service), timezone.now()
    due = service.monitors.filter(key=key, due_at__lte=now).order_by("created_at")
    found = list(due.select_related("contract", "certificate"))
    pending = Check.objects.filter(monitor__in=found, outcome=Outcome.PENDING)
    busy = {each.monitor_id: each for each in pending.select_related("run")}
    ready = [each for each in found if _is_in_force(each) and _is_free(each, busy.get(each.id))]
    for monitor in ready:
        _note_gap(monitor, now)
    for monitor in found:
        monitor.due_at = monitor.schedule.after(now, monitor.phase)
        monitor.save(update_fields=["due_at", "missed_since"])
    if ready:
        _begin(service, ready, now)
    return len(found)


def _is_in_force(monitor: Monitor) -> bool:
    if monitor.certificate:
        return monitor.certificate.standing in IN_FORCE
    return bool(monitor.contract and not monitor.contract.is_over)


def _is_free(monitor: Monitor, pending: Check | None) -> bool:
    """No monitor has two checks at once. A turn that a waiting run costs it is a gap."""
    run = pending and pending.run
    if pending and run and run.state == State.RUNNING:
        return False
    if pending:
        is_held_by_another = not run or (run.waits_for and run.subject != monitor.id)
        monitor.missed_since = monitor.missed_since or pending.at
        if not is_held_by_another:
            return False
        pending.delete()  # or one subscriber's spent quota would stop the checks of the rest
    return True


def _note_gap(monitor: Monitor, now: datetime) -> None:
    if since := monitor.missed_since:
        summary = (
            f"Checks were held up from {since:%-d %B, %H:%M:%S} to {now:%-d %B, %H:%M:%S} UTC, "
            "by limits or by the portal. This says nothing about the service."
        )
        last = monitor.checks.filter(at__lte=since).first()
        release = last.release if last else monitor.service.release
        history.keep(
            Check(monitor=monitor, at=since, release=release, outcome=Outcome.GAP, summary=summary)
        )
        monitor.missed_since = None


def _begin(service: Service, ready: list[Monitor], now: datetime) -> None:
    checks = [Check(monitor=each, at=now, release=service.release) for each in ready]
    if window := maintenance.during(service, now, now).first():
        for check in checks:
            check.outcome, check.summary = Outcome.MAINTENANCE, window.reason
            history.keep(check)
        monitors.hurry(service.monitors.filter(id__in=[e.id for e in ready]), window.ends_at)
        announce(service.id)
        return
    # Those who share a run take turns to be charged for it.
    run = _enqueue(service, ready[now.microsecond % len(ready)])
    for check in checks:
        check.run = run
    Check.objects.bulk_create(checks)


def _enqueue(service: Service, monitor: Monitor) -> Run:
    if contract := monitor.contract:
        return enqueue(
            service,
            history.CHECK,
            organisation=contract.runner,
            subject=monitor.id,
            specification=contract.specification,
            readers=[service.provider],
            binding=contract.binding,
            details={"key": monitor.key},
            **consent.aimed(service, contract.on_test_endpoint, contract.side_effects),
        )
    assert monitor.certificate
    earned = monitor.certificate.run
    side_effects = earned.side_effects and service.side_effects
    return enqueue(
        service, history.RETEST, subject=monitor.id, seed=earned.seed, side_effects=side_effects
    )
