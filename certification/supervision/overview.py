"""How the portal's work stands, for the operator's page, the API and the metrics."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Case, Count, Min, Q, QuerySet, Value, When
from django.utils import timezone

from certification.alerts.models import Delivery
from certification.jobs.models import Job
from certification.runs.models import Run, State
from certification.supervision.models import Presence, Role
from certification.supervision.presence import remembered
from portal.accounts.models import Mail

UNFINISHED = Q(state__in=(State.QUEUED, State.RUNNING))
LONG_WAIT_MINUTES = 10
QUIET = timedelta(minutes=1)  # beat starts several tasks in this time


@dataclass(frozen=True)
class Queue:
    name: str
    title: str
    running: int
    waiting: int  # due, and not yet taken
    put_off: int  # until a limit allows it, or until its next attempt
    longest_wait: int  # in seconds


@dataclass(frozen=True)
class Overview:
    troubles: list[str]
    queues: list[Queue]
    processes: list[Presence]
    stuck_runs: int


def overview() -> Overview:
    processes = list(remembered())
    return Overview(list(_troubles(processes)), _queues(), processes, stuck_runs().count())


def open_runs() -> QuerySet[Run]:
    """Those that are stuck come first, each with its `trouble`."""
    now = timezone.now()
    overdue = now - timedelta(minutes=LONG_WAIT_MINUTES)
    trouble = Case(
        When(state=State.RUNNING, due_at__lt=now, then=Value("Its worker has gone silent.")),
        When(interruptions__gt=1, then=Value("It has lost its worker more than once.")),
        When(due_at__lt=overdue, then=Value(f"It has waited over {LONG_WAIT_MINUTES} minutes.")),
        default=Value(""),
    )
    runs = Run.objects.filter(UNFINISHED).select_related("service", "organisation")
    return runs.annotate(trouble=trouble).order_by("-trouble", "-state", "created_at")


def stuck_runs() -> QuerySet[Run]:
    return open_runs().exclude(trouble="")  # type: ignore[misc]


def open_jobs() -> QuerySet[Job]:
    jobs = Job.objects.filter(UNFINISHED).select_related("organisation")
    return jobs.order_by("-state", "created_at")


def _queues() -> list[Queue]:
    return [
        _queue("watched", "Watched runs", Run.objects.filter(scheduled=False)),
        _queue("scheduled", "Scheduled runs", Run.objects.filter(scheduled=True)),
        _queue("jobs", "Jobs", Job.objects.all()),
        _queue("alerts", "Alerts", Delivery.objects.all()),
        _queue("mail", "Mail", Mail.objects.all()),
    ]


def _queue(name: str, title: str, rows: QuerySet[Any]) -> Queue:
    now = timezone.now()
    due = Q(state=State.QUEUED, due_at__lte=now)
    counts = rows.filter(UNFINISHED).aggregate(
        running=Count("id", filter=Q(state=State.RUNNING)),
        waiting=Count("id", filter=due),
        put_off=Count("id", filter=Q(state=State.QUEUED, due_at__gt=now)),
        since=Min("due_at", filter=due),
    )
    wait = now - (counts.pop("since") or now)
    return Queue(name, title, longest_wait=int(wait.total_seconds()), **counts)


def _troubles(processes: list[Presence]) -> Iterator[str]:
    heard = [each for each in processes if not each.is_silent]
    workers = [each for each in heard if each.role in (Role.WORKER, Role.EMBEDDED)]
    has_beat = any(each.role in (Role.BEAT, Role.EMBEDDED) for each in heard)
    if not workers:
        yield "No worker is running, so runs, alerts and mail wait. Start 'audition worker'."
    if not has_beat:
        yield "Beat is not running, so no contract is checked. Start 'audition beat'."
    if any(each.complaint for each in heard):
        yield "A process cannot reach Redis. Work waits, and goes on when Redis is back."
    elif workers and has_beat:
        last = max(each.worked_at or each.started_at for each in workers)
        if timezone.now() - last > QUIET:
            yield "No task has finished for a minute. Give every process the same REDIS_URL."
    if len({each.version for each in heard}) > 1:
        yield "The processes are of different versions. Restart the older ones."
