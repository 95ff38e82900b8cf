"""Adds checks up by hour and by day, so that single ones can be forgotten."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import OuterRef, Subquery, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from certification.contracts.models import Check, Monitor, Outcome, Rollup, midnight
from certification.engine.levels.breaches import REMEMBERED
from certification.engine.levels.usage import Usage, rolled_up
from certification.runs.models import Run, State
from portal.sandbox.plain import Plain
from portal.storage.batches import delete_in_batches

CHECKS_KEPT, HOURS_KEPT = timedelta(days=2), timedelta(days=35)
MOST_SINGLE_CHECKS = 400  # that are read, where whole hours could stand for them
HOUR = timedelta(hours=1)
CHECK, RETEST = "check", "retest"  # the purposes of their runs


@dataclass
class Tally:
    """`standings` counts each objective's statuses. `releases` are in the order seen."""

    usage: Usage = field(default_factory=Usage)
    outcomes: dict[str, int] = field(default_factory=dict)
    standings: dict[str, dict[str, int]] = field(default_factory=dict)
    releases: list[str] = field(default_factory=list)

    @classmethod
    def stored(cls, plain: Plain) -> "Tally":
        return msgspec.convert(plain, cls)

    @classmethod
    def of(cls, check: Any) -> "Tally":
        standings = {each["objective"]: {each["status"]: 1} for each in check.standings}
        return cls(Usage(**check.usage), {check.outcome: 1}, standings, [check.release])


Dated = list[tuple[datetime, Tally]]


def added(tallies: Iterable[Tally]) -> Tally:
    parts = list(tallies)
    outcomes: Counter[str] = Counter()
    counted: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for part in parts:
        outcomes.update(part.outcomes)
        for name, counts in part.standings.items():
            counted[name].update(counts)
    standings = {name: dict(counts) for name, counts in counted.items()}
    releases = list(dict.fromkeys(release for part in parts for release in part.releases))
    return Tally(rolled_up(part.usage for part in parts), dict(outcomes), standings, releases)


def keep(check: Check) -> None:
    """Stores a check that has its outcome. The caller holds the service's lock."""
    check.save()
    hour = _hour_of(check.at)
    rollup = Rollup.objects.filter(monitor=check.monitor_id, at=hour).first()
    rollup = rollup or Rollup(monitor_id=check.monitor_id, at=hour)
    rollup.tally = asdict(added([Tally.stored(rollup.tally), Tally.of(check)]))
    rollup.save()
    Monitor.objects.filter(id=check.monitor_id).update(outcome=check.outcome)


def has_single_checks(monitor: Monitor, since: datetime, until: datetime) -> bool:
    """Whether the time is short and recent, and holds few enough to be read one by one."""
    is_few = (until - since).total_seconds() <= MOST_SINGLE_CHECKS * monitor.schedule.interval
    return is_few and _is_recent(since, until)


def between(monitor: Monitor, since: datetime, until: datetime) -> Dated:
    """Oldest first: single checks, or else whole hours or days."""
    read = _checks if has_single_checks(monitor, since, until) else _rollups
    return read(monitor, since, until)


def total(monitor: Monitor, since: datetime, until: datetime) -> Tally:
    """Exact for a short and recent time, and else from the start of an hour."""
    if has_single_checks(monitor, since, until) or not _is_recent(since, until):
        parts = between(monitor, since, until)
    else:
        first, last = _hour_of(since) + HOUR, _hour_of(until)
        parts = _checks(monitor, since, first) + _rollups(monitor, first, last)
        parts += _checks(monitor, last, until)
    return added(tally for _, tally in parts)


def _is_recent(since: datetime, until: datetime) -> bool:
    return until - since <= timedelta(days=1) and since > timezone.now() - CHECKS_KEPT


def _hour_of(moment: datetime) -> datetime:
    return moment.replace(minute=0, second=0, microsecond=0)


def _checks(monitor: Monitor, since: datetime, until: datetime) -> Dated:
    checks = monitor.checks.filter(at__gte=since, at__lt=until).exclude(outcome=Outcome.PENDING)
    slim = checks.values_list("at", "usage", "outcome", "standings", "release", named=True)
    return [(each.at, Tally.of(each)) for each in slim.order_by("at")]


def _rollups(monitor: Monitor, since: datetime, until: datetime) -> Dated:
    rollups = monitor.rollups.filter(at__gte=_hour_of(since), at__lt=until).order_by("at")
    # A year has over a thousand, and msgspec reads them in a third of the time that Django takes.
    texts = rollups.values_list("at", Cast("tally", TextField()))
    return [(max(at, since), msgspec.json.decode(each, type=Tally)) for at, each in texts]


def forget_old_checks() -> None:
    """The last few stay however old, since they confirm the next breach."""
    limit = timezone.now() - CHECKS_KEPT
    last_kept = Check.objects.filter(monitor=OuterRef("monitor")).values("at")[REMEMBERED:][:1]
    old = Check.objects.filter(at__lt=limit).filter(at__lte=Subquery(last_kept))
    delete_in_batches(old.exclude(outcome=Outcome.PENDING))
    ended = Run.objects.filter(purpose__in=[CHECK, RETEST], finished_at__lt=limit)
    # As a join, this would read every check.
    a_check = Subquery(Check.objects.filter(run=OuterRef("id")).order_by().values("id")[:1])
    delete_in_batches(ended.alias(check_id=a_check).filter(check_id=None, state=State.FINISHED))


def merge_old_hours() -> None:
    limit = midnight((timezone.now() - HOURS_KEPT).date())
    while oldest := Rollup.objects.filter(is_daily=False, at__lt=limit).order_by("at").first():
        _merge_day(oldest)


@transaction.atomic
def _merge_day(hour: Rollup) -> None:
    Monitor.objects.select_for_update(no_key=True).get(id=hour.monitor_id)
    day = midnight(hour.at.date())
    hours = Rollup.objects.filter(
        monitor=hour.monitor_id, at__gte=day, at__lt=day + timedelta(days=1)
    )
    tally = added(Tally.stored(each.tally) for each in hours.order_by("at"))
    hours.delete()
    Rollup.objects.create(monitor_id=hour.monitor_id, at=day, is_daily=True, tally=asdict(tally))
