"""What follows from a finished check: its outcome, alerts, and the time of the next."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from certification.alerts.models import Alert, Trouble
from certification.alerts.raising import open_alerts, raise_alert, resolve
from certification.contracts import blackouts, history, maintenance, monitors, windows
from certification.contracts.models import Check, Contract, Monitor, Outcome
from certification.engine.levels.breaches import KINDS, REMEMBERED, breaches, suspected
from certification.runs.models import Run
from portal.accounts.mail import notify
from portal.live import announce

SECOND_LOOK = 60  # seconds, at most, until a breach or its end is confirmed
GAPS_TO_TELL = 3


def pending_checks(run: Run) -> list[Check]:
    related = ("monitor__contract", "monitor__certificate", "monitor__service")
    return list(run.checks.filter(outcome=Outcome.PENDING).select_related(*related))


def settle(check: Check, run: Run, cure: timedelta | None = None) -> None:
    """`check` has its signs and their reasons. `cure` is the cure period of a certificate."""
    monitor, now = check.monitor, timezone.now()
    check.at = run.started_at or now
    if window := maintenance.during(run.service, check.at, now).first():
        _set_aside(check, Outcome.MAINTENANCE, window.reason)
    elif blackouts.is_in_blackout(check):
        _set_aside(check, Outcome.GAP, blackouts.SUMMARY)
    else:
        check.outcome, check.summary = _outcome(check, run)
    history.keep(check)
    announce(monitor.subject.id, *(each.id for each in monitor.parties))
    if check.outcome == Outcome.GAP:
        _tell_of_gap(check)
    needs_a_look = bool(check.signs) and _follow(check, None if cure is None else now + cure)
    if needs_a_look or (run.cancelled and run.subject != monitor.id):
        pause = timedelta(seconds=min(SECOND_LOOK, monitor.schedule.interval))
        monitors.hurry(Monitor.objects.filter(id=monitor.id), (run.finished_at or now) + pause)


def _set_aside(check: Check, outcome: Outcome, summary: str) -> None:
    check.outcome, check.summary = outcome, summary
    check.signs, check.reasons, check.usage = {}, {}, {}
    check.failures, check.standings = [], []


def _outcome(check: Check, run: Run) -> tuple[str, str]:
    bad = [check.reasons[kind] for kind in KINDS if check.signs.get(kind) == "bad"]
    if bad:
        return Outcome.FAILED, " ".join(bad)
    if check.signs.get("behaviour") == "good":
        return Outcome.PASSED, run.summary
    return Outcome.GAP, check.reasons.get("behaviour") or run.summary


def _follow(check: Check, suspends_at: datetime | None) -> bool:
    """Opens and resolves alerts. True if one may open or resolve at the next check."""
    monitor = check.monitor
    told = monitor.checks.exclude(signs={}).values_list("signs", flat=True)[:REMEMBERED]
    series = list(told)[::-1]
    stood: dict[Any, Alert] = {each.kind: each for each in open_alerts(monitor.subject.id)}
    standing = breaches(series, stood)
    for kind in KINDS:
        if kind in stood and kind not in standing:
            resolve(stood[kind], "Two checks in a row found it mended.")
        elif kind in standing and kind not in stood and check.signs[kind] == "bad":
            alert = _alert(check, kind, check.reasons[kind], suspends_at)
            raise_alert(alert, monitor.parties)
    if monitor.contract:
        _follow_windows(check, monitor.contract, stood.get(Trouble.LEVEL))
    is_mending = any(check.signs[kind] == "good" for kind in standing)
    return is_mending or bool(suspected(series, stood))


def _follow_windows(check: Check, contract: Contract, stood: Alert | None) -> None:
    if stood is None:
        if missed := windows.missed(check, contract):
            raise_alert(_alert(check, Trouble.LEVEL, " ".join(missed), None), contract.parties)
    elif windows.are_kept(contract):
        resolve(stood, "The service levels are kept again over their windows.")


def _alert(check: Check, kind: str, reason: str, suspends_at: datetime | None) -> Alert:
    monitor = check.monitor
    return Alert(
        service=monitor.service,
        subject=monitor.subject.id,
        subject_name=str(monitor),
        subject_path=monitor.subject.get_absolute_url(),
        kind=kind,
        reason=reason,
        release=check.release,
        failures=check.failures if kind == "behaviour" else [],
        suspends_at=suspends_at,
    )


def _tell_of_gap(check: Check) -> None:
    """Once in each long gap, so that nobody takes silence for health."""
    monitor = check.monitor
    last = monitor.checks.values_list("outcome", flat=True)[: GAPS_TO_TELL + 1]
    if [each == Outcome.GAP for each in last] in (
        [True] * GAPS_TO_TELL,
        [True] * GAPS_TO_TELL + [False],
    ):
        address = settings.PORTAL_URL + check.get_absolute_url()
        text = f"The last {GAPS_TO_TELL} checks could tell nothing. {check.summary}\n\n{address}"
        party = monitor.contract.runner if monitor.contract else monitor.service.provider
        notify(party, f"A gap in monitoring. {monitor}", text)
