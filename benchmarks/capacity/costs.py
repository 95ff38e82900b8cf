"""Has a real worker check many contracts, and reads what that used from Linux and PostgreSQL."""

import time
from collections import Counter
from dataclasses import dataclass
from unittest.mock import patch

from django.db import connection, transaction
from django.db.models import Sum
from django.utils import timezone
from psutil import Process

from benchmarks.calls.measuring import cpu_of
from benchmarks.contracts.load import populate
from certification.contracts import scheduler
from certification.contracts.models import Check, Monitor, Outcome, Rollup
from certification.runs import leases
from certification.runs.models import OPEN, Run
from tests.support.processes import wait_until

WRITTEN = """
    SELECT sum(n_tup_ins + n_tup_upd + n_tup_del)::float, (pg_current_wal_lsn() - '0/0')::float
    FROM pg_stat_user_tables
"""
STATISTICS_LAG = 11  # seconds, for which an idle connection may keep its counts to itself


@dataclass(frozen=True)
class Cost:
    calls: float
    seconds: dict[str, float]
    rows: float
    log: float  # bytes, as are the next two
    kept: float  # of the check and its run, with their indexes
    rollup: float
    claim: float  # seconds


def of_a_check(number, endpoint, worker):
    """Every contract has one case and a limit on its response time, and shares its run with none.

    The first round makes the rows that later checks only change.
    """
    populate(number, 3600, endpoint, response_time="5 s")
    _check_all()
    database = Process(_one("SELECT pg_backend_pid()")[0]).ppid()
    processes = {"Workers": worker, "PostgreSQL": database}
    size, written = _size(), _written()
    used, began = {name: cpu_of(each) for name, each in processes.items()}, timezone.now()
    seconds = {"Scheduler": _check_all()}
    seconds |= {name: cpu_of(each) - used[name] for name, each in processes.items()}
    rows, log = (after - before for after, before in zip(_written(), written, strict=True))
    outcomes = Counter(Check.objects.filter(at__gte=began).values_list("outcome", flat=True))
    if outcomes != {Outcome.PASSED: number}:
        raise SystemExit(f"{number} checks should have passed: {dict(outcomes)}")
    return Cost(
        calls=Run.objects.filter(created_at__gte=began).aggregate(n=Sum("calls"))["n"] / number,
        seconds={name: each / number for name, each in seconds.items()},
        rows=rows / number,
        log=log / number,
        kept=(_size() - size) / number,
        rollup=_size_of(Rollup) / Rollup.objects.count(),
        claim=_claim(),
    )


def _check_all():
    """Gives the CPU time of the passes. Each waits for the last one's checks, as in calm times."""
    waiting, seconds = list(Monitor.objects.values_list("id", flat=True)), 0
    Monitor.objects.update(due_at=None)
    while waiting:
        due, waiting = waiting[:25], waiting[25:]
        Monitor.objects.filter(id__in=due).update(due_at=timezone.now())
        began = time.process_time()
        scheduler.run_pass()
        seconds += time.process_time() - began
        Monitor.objects.filter(id__in=due).update(due_at=None)  # or its hour might come round
        wait_until(_is_idle, 300, "the checks")
    return seconds


def _is_idle():
    time.sleep(0.3)  # or asking would count as PostgreSQL's work
    return not Run.objects.filter(OPEN).exists()


def _claim():
    """The CPU time in which a worker takes a run from a queue of 100, and no other worker can."""
    [backend] = _one("SELECT pg_backend_pid()")
    with transaction.atomic(), patch("certification.runs.leases.ring"):
        Monitor.objects.update(due_at=timezone.now())
        scheduler.run_pass()
        began = time.process_time() + cpu_of(backend)
        taken = sum(bool(leases.claim_next(scheduled=True)) for _ in range(20))
        seconds = time.process_time() + cpu_of(backend) - began
        transaction.set_rollback(True)
    return seconds / taken


def _one(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.fetchone()


def _written():
    time.sleep(STATISTICS_LAG)
    return _one(WRITTEN)


def _size():
    return sum(map(_size_of, (Check, Run, Run.readers.through)))


def _size_of(model):
    """Without the dead rows, whose room later rows take."""
    connection.cursor().execute(f"VACUUM FULL {model._meta.db_table}")
    return _one(f"SELECT pg_total_relation_size('{model._meta.db_table}')")[0]
