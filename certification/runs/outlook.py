"""Tells the people who watch a run what it waits for, and about how long."""

from datetime import datetime
from typing import NamedTuple

from django.utils import timezone

from certification.runs.fairness import Occupancy, would_disturb
from certification.runs.models import Run, State

TELLING_CALLS = 20  # before so many, a run's pace says little


class Outlook(NamedTuple):
    """`reason` completes "Waiting for ...". `until` is a guess, if one can be made."""

    reason: str
    until: datetime | None = None


def outlook_of(run: Run, occupancy: Occupancy) -> Outlook | None:
    if run.state != State.QUEUED or run.due_at > timezone.now():
        return Outlook(run.waits_for, run.waits_until) if run.waits_for else None
    others = occupancy.runs
    if ahead := [each for each in others if would_disturb(run, [each])]:
        return Outlook("another run on this endpoint to end", _first_end(ahead))
    if occupancy.has_no_room_for(run):
        own = [each for each in others if each.organisation_id == run.organisation_id]
        return Outlook("one of the same user's other runs to end", _first_end(own))
    return Outlook("a free worker", _first_end(others))


def _first_end(runs: list[Run]) -> datetime | None:
    return min(filter(None, map(_likely_end, runs)), default=None)


def _likely_end(run: Run) -> datetime | None:
    if run.waits_until or not run.started_at or run.calls < TELLING_CALLS:
        return run.waits_until
    now, left = timezone.now(), max(run.progress.get("budget", 0) - run.calls, 0)
    return now + (now - run.started_at) * (left / run.calls)
