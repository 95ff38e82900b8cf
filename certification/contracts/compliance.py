"""How a contract was kept over a period."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils import timezone

from certification.alerts.models import Alert
from certification.contracts import history, maintenance
from certification.contracts.models import Contract, Maintenance, Monitor, Outcome, midnight
from certification.engine.levels.usage import judge_window
from registry.descriptions.formats.agreements.model import Objective
from registry.descriptions.wording import count

USUAL_PERIOD = timedelta(days=29)
MOST_ALERTS = 200
YEARS = range(2000, 3000)


@dataclass(frozen=True)
class Line:
    """`status` is "met", "near", "breached", "unknown" or "unmeasurable"."""

    name: str
    terms: str
    status: str
    finding: str


@dataclass(frozen=True)
class Compliance:
    first_day: date
    last_day: date
    checks: dict[str, int]  # by outcome
    availability: float | None
    error_rate: float | None
    mean_seconds: float | None
    p95_seconds: float | None
    releases: list[str]
    objectives: list[Line]
    alerts: list[Alert]
    maintenance: list[Maintenance]

    @property
    def verdict(self) -> str:
        """A check that failed once, and was not confirmed, is no breach."""
        if self.alerts or any(each.status == "breached" for each in self.objectives):
            return "breached"
        return "kept" if self.checks["passed"] else "unknown"


def report(
    contract: Contract, first_day: date | None = None, last_day: date | None = None
) -> Compliance:
    """Days are in UTC. By default they are the last thirty."""
    if any(each and each.year not in YEARS for each in (first_day, last_day)):
        raise ValidationError("Give days in this millennium.")
    last_day = last_day or min(timezone.now().date(), contract.ends_on)
    first_day = first_day or min(max(last_day - USUAL_PERIOD, contract.starts_on), last_day)
    if last_day < first_day:
        raise ValidationError({"last_day": "The last day comes before the first."})
    since, until = midnight(first_day), midnight(last_day) + timedelta(days=1)
    tally = _total(contract, since, until)
    alerts = Alert.objects.filter(subject=contract.id, created_at__lt=until)
    alerts = alerts.filter(Q(resolved_at=None) | Q(resolved_at__gte=since))
    if since > timezone.now():
        alerts = alerts.none()  # one that is open now may be over by then
    shown = list(alerts.select_related("service")[:MOST_ALERTS])
    was_slow = alerts.filter(kind="slowness").exists()
    return Compliance(
        first_day,
        last_day,
        {each: tally.outcomes.get(each, 0) for each in Outcome.values if each != Outcome.PENDING},
        tally.usage.availability,
        tally.usage.error_rate,
        tally.usage.latency(),
        tally.usage.latency(95),
        tally.releases,
        [_over_period(each, tally, was_slow) for each in contract.objectives],
        shown,
        list(maintenance.during(contract.service, since, until)),
    )


def standings(contract: Contract) -> list[Line]:
    """As of now: each objective by the last check, or over its own window."""
    now = timezone.now()
    checks = Monitor.objects.filter(contract=contract).first()
    last = checks and checks.checks.exclude(standings=[]).first()
    latest = {each["objective"]: each for each in last.standings} if last else {}
    age = (now - contract.created_at).total_seconds()
    windows = {
        seconds: _total(contract, now - timedelta(seconds=min(seconds, age)), now)
        for seconds in {each.window for each in contract.objectives}
        if seconds
    }
    lines = []
    for each in contract.objectives:
        if each.window or not each.is_measurable:
            lines.append(_over_period(each, windows.get(each.window or 0, history.Tally()), False))
        else:
            known = latest.get(each.name, {"status": "unknown", "measured": None})
            lines.append(_line(each, known["status"], known["measured"]))
    return lines


def _total(contract: Contract, since: datetime, until: datetime) -> history.Tally:
    monitor = Monitor.objects.filter(contract=contract).first()
    return history.total(monitor, since, until) if monitor else history.Tally()


def _over_period(objective: Objective, tally: history.Tally, was_slow: bool) -> Line:
    if not objective.is_measurable:
        finding = f"It cannot be measured: {objective.reason.rstrip('.')}."
        return Line(objective.name, str(objective), "unmeasurable", finding)
    if objective.window:
        standing = judge_window(objective, tally.usage)
        return _line(objective, standing.status, standing.measured)
    counts = tally.standings.get(objective.name, {})
    missed, judged = counts.get("breached", 0), sum(counts.values()) - counts.get("unknown", 0)
    if not judged:
        return _line(objective, "unknown", None)
    status = "met" if not missed else "breached" if was_slow else "near"
    finding = f"Kept in {judged - missed:,} of {count(judged, 'check')}."
    return Line(objective.name, str(objective), status, finding)


def _line(objective: Objective, status: str, measured: float | None) -> Line:
    finding = "Not measured yet." if measured is None else f"Measured {objective.figure(measured)}."
    return Line(objective.name, str(objective), status, finding)
