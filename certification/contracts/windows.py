"""Judges the objectives that hold over a window of time, as each check adds to it."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from certification.alerts.models import Alert, Trouble
from certification.contracts import history
from certification.contracts.models import Check, Contract, midnight
from certification.engine.levels.usage import Usage, judge_window, rolled_up
from registry.descriptions.formats.agreements.model import SHARES, Objective

# The alerts that tell of the misses which spoil each share.
TELLING = {"availability": [Trouble.OUTAGE], "error_rate": [Trouble.BEHAVIOUR, Trouble.SLOWNESS]}


def slow(check: Check, contract: Contract) -> list[str]:
    """Only while this check is slow too, since a window stays spoilt long after the fix.

    The check is not yet kept.
    """
    usage, messages = Usage(**check.usage), []
    for each in contract.objectives:
        if not (each.window and each.metric == "response_time"):
            continue
        if judge_window(each, usage).status in ("near", "breached"):
            standing = judge_window(each, rolled_up([_usage(contract, each), usage]))
            messages += [standing.message] * (standing.status == "breached")
    return messages


def missed(check: Check, contract: Contract) -> list[str]:
    """The shares that stand broken by this check's misses. The check has been kept."""
    usage, messages = Usage(**check.usage), []
    for each in (e for e in _shares(contract) if _misses(e, usage)):
        whole = _usage(contract, each)
        standing = judge_window(each, whole)
        is_confirmed = _misses(each, whole) > _misses(each, usage)  # by another check
        if standing.status == "breached" and is_confirmed and _is_news(contract, each, whole):
            messages.append(standing.message)
    return messages


def are_kept(contract: Contract) -> bool:
    standings = (judge_window(each, _usage(contract, each)) for each in _shares(contract))
    return all(each.status == "met" for each in standings)


def _shares(contract: Contract) -> list[Objective]:
    return [each for each in contract.objectives if each.is_measurable and each.metric in SHARES]


def _misses(objective: Objective, usage: Usage) -> int:
    return usage.outages if objective.metric == "availability" else usage.errors


def _start(contract: Contract, objective: Objective) -> datetime:
    now = timezone.now()
    age = now - max(contract.monitor.created_at, midnight(contract.starts_on))
    return now - timedelta(seconds=min(objective.window or 0, age.total_seconds()))


def _usage(contract: Contract, objective: Objective) -> Usage:
    return history.total(contract.monitor, _start(contract, objective), timezone.now()).usage


def _is_news(contract: Contract, objective: Objective, usage: Usage) -> bool:
    """Misses that raised an alert are news once the rest of the window cannot make up for them."""
    start = _start(contract, objective)
    told = Alert.objects.filter(subject=contract.id, kind__in=TELLING[str(objective.metric)])
    if not told.filter(Q(resolved_at=None) | Q(resolved_at__gte=start)).exists():
        return True
    seen = max((timezone.now() - start).total_seconds(), contract.interval)
    scale = max((objective.window or 0) / seen, 1)
    at_best = replace(usage, checks=round(usage.checks * scale), calls=round(usage.calls * scale))
    return judge_window(objective, at_best).status == "breached"
