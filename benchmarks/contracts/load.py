"""Contracts of which no two share a run, and the work on them. No service is called."""

import time
from copy import copy
from datetime import timedelta
from uuid import uuid4

from django.db import connection
from django.db.models import F
from django.test import Client
from django.utils import timezone

from certification.contracts import monitors, scheduler
from certification.contracts.models import Check, Contract, Monitor, Outcome
from certification.runs.recording import finish
from portal.accounts.models import Organisation
from registry.services.models import Service
from tests.actors.contractors import offered, proposed, report_of
from tests.actors.providers import provider

CONTRACTS_A_SERVICE = 20
PAST_CHECKS = 10
BATCH = 2000
OUT = report_of(outage="The service did not answer.")


def populate(number, interval, endpoint="http://127.0.0.1:9/locator", **terms):
    """Gives the subscriber whose page is watched."""
    service, watcher = offered(provider("Atlas"), endpoint), provider("Shop")
    first = proposed(service, watcher, interval=interval, **terms)
    services = [twin(service) for _ in range(number // CONTRACTS_A_SERVICE + 1)]
    subscribers = [Organisation(name=f"Shop {each}") for each in range(number - 1)]
    contracts = [
        twin(first, subscriber=each, service=services[index // CONTRACTS_A_SERVICE])
        for index, each in enumerate(subscribers)
    ]
    watches = list(map(monitor_of, contracts))
    passed = {"outcome": Outcome.PASSED, "signs": report_of()["signs"]}
    checks = [Check(monitor=each, **passed) for each in watches for _ in range(PAST_CHECKS)]
    for model, rows in (
        *((Service, services), (Organisation, subscribers), (Contract, contracts)),
        *((Monitor, watches), (Check, checks)),
    ):
        model.objects.bulk_create(rows, BATCH)
    connection.cursor().execute("ANALYZE")
    return watcher


def twin(row, **changes):
    other = copy(row)
    other.id = uuid4()
    for name, value in changes.items():
        setattr(other, name, value)
    return other


def monitor_of(contract):
    monitor = Monitor(contract=contract, service=contract.service, key=uuid4().hex)
    monitor.spread = contract.schedule.spread(monitor.phase)
    monitor.due_at = contract.schedule.after(timezone.now(), monitor.phase)
    return monitor


def steady_passes(rounds):
    """As beat starts them. Each must leave nothing that was due behind."""
    rest = Monitor.objects.order_by("due_at")
    rest.update(due_at=F("due_at") + (timezone.now() - rest.first().due_at))
    times, served, processor = [], 0, time.process_time()
    for _ in range(rounds):
        time.sleep(max(scheduler.PASS_SECONDS - sum(times[-1:]), 0))
        now, started = timezone.now(), time.perf_counter()
        served += scheduler.run_pass()
        times.append(time.perf_counter() - started)
        assert not Monitor.objects.filter(due_at__lte=now).exists(), "the scheduler fell behind"
    used = (time.process_time() - processor) / rounds
    print(f"{rounds} passes started {served} checks, with {used:.3f} CPU-seconds a pass.")
    return times


def pass_after_downtime():
    Monitor.objects.update(due_at=timezone.now() - timedelta(days=1))
    started = time.perf_counter()
    scheduler.run_pass()
    return time.perf_counter() - started


def session_of(user):
    client = Client()
    client.force_login(user)
    return client.session.session_key


def next_run(user):
    own = Monitor.objects.filter(contract__subscriber=user.organisation)
    monitors.hurry(own)
    while not (check := own.get().checks.filter(outcome=Outcome.PENDING).first()):
        scheduler.run_pass()
    return check.run


def suspect(user):
    """Gives the run that will confirm the breach."""
    finish(next_run(user), OUT)
    return next_run(user)


def confirm(run):
    finish(run, OUT)


def mend(user):
    for _ in range(2):
        finish(next_run(user), report_of())
