"""The geometry of a monitor's latency and availability charts. Templates draw it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import groupby
from math import ceil, floor, log10

from django.utils import timezone

from certification.contracts import history
from certification.contracts.history import Tally
from certification.contracts.models import Monitor
from registry.descriptions.formats.agreements.model import DAY

HOUR = 3600
SPANS = {"1h": HOUR, "24h": DAY, "7d": 7 * DAY, "30d": 30 * DAY, "1y": 365 * DAY}
MOST_SLOTS, FEWEST_SLOTS = 60, 12
LEFT, WIDTH, TOP, HEIGHT, BAR = 56, 654, 22, 140, 44


@dataclass(frozen=True)
class Slot:
    """A stretch of time, and its column in both charts."""

    at: datetime
    tally: Tally
    x: float
    width: float
    mean: float | None
    p95: float | None

    @property
    def middle(self) -> float:
        return round(self.x + self.width / 2, 1)

    @property
    def state(self) -> str:
        """The worst that its checks showed. With none, it is `unchecked`."""
        if self.tally.usage.outages:
            return "outage"
        states = ("failed", "gap", "maintenance", "passed")
        return next((each for each in states if self.tally.outcomes.get(each)), "unchecked")

    @property
    def down(self) -> float:
        """The height of the part of its bar that was outage."""
        usage = self.tally.usage
        return max(round(BAR * usage.outages / usage.checks, 1), 3) if usage.outages else 0


@dataclass(frozen=True)
class Chart:
    slots: list[Slot]

    @cached_property
    def total(self) -> Tally:
        return history.added(each.tally for each in self.slots)

    @cached_property
    def ceiling(self) -> float:
        """A round number of seconds above every point."""
        highest = max([0.001, *(max(each.mean or 0, each.p95 or 0) for each in self.slots)])
        unit = 10.0 ** floor(log10(highest))
        return next(step * unit for step in (1, 2, 4, 6, 8, 10) if step * unit >= highest)

    @property
    def levels(self) -> list[tuple[float, float]]:
        return [(TOP + HEIGHT * (1 - share), self.ceiling * share) for share in (0, 0.5, 1)]

    @cached_property
    def lines(self) -> dict[str, str]:
        return {name: self._path(name) for name in ("p95", "mean")}

    @property
    def times(self) -> list[Slot]:
        return self.slots[:: ceil(max(len(self.slots), FEWEST_SLOTS) / 5)]

    @property
    def releases(self) -> list[tuple[float, str]]:
        """Where each release was first seen."""
        marks, last = [], None
        for slot in self.slots:
            if slot.tally.releases and slot.tally.releases[-1] != last:
                last = slot.tally.releases[-1]
                marks.append((slot.x, last))
        return marks

    @cached_property
    def time_format(self) -> str:
        seconds = (self.slots[-1].at - self.slots[0].at).total_seconds()
        return "H:i:s" if seconds < HOUR / 6 else "H:i" if seconds <= DAY else "j M H:i"

    def _path(self, name: str) -> str:
        """Broken wherever nothing was measured. A lone point is drawn by its round cap."""
        ceiling, pieces = self.ceiling, []
        for is_measured, slots in groupby(self.slots, lambda each: each.mean is not None):
            if is_measured:
                points = (
                    f"{each.middle} {TOP + HEIGHT * (1 - getattr(each, name) / ceiling):.1f}"
                    for each in slots
                )
                pieces.append(f"M{' '.join(points)}h0")
        return "".join(pieces)


def usual_span(monitor: Monitor) -> str:
    wanted = monitor.schedule.interval * FEWEST_SLOTS * 2
    return next((name for name, seconds in SPANS.items() if seconds >= wanted), "1y")


def recent_chart(monitor: Monitor, span: str) -> Chart:
    now = timezone.now()
    return chart(monitor, now - timedelta(seconds=SPANS[span]), now)


def chart(monitor: Monitor, since: datetime, until: datetime) -> Chart:
    until = min(until, timezone.now())
    since = min(max(since, monitor.created_at), until)
    found = history.between(monitor, since, until)
    step = _step(monitor, since, until)
    by_slot = defaultdict(list)
    for at, tally in found:
        by_slot[(at - since) // step].append(tally)
    number = (until - since) // step + 1
    width = WIDTH / max(number, FEWEST_SLOTS)
    slots = []
    for index in range(number):
        tally, x = history.added(by_slot[index]), round(LEFT + index * width, 1)
        mean, p95 = tally.usage.latency(), tally.usage.latency(95)
        slots.append(Slot(since + index * step, tally, x, round(width * 0.85, 1), mean, p95))
    return Chart(slots)


def _step(monitor: Monitor, since: datetime, until: datetime) -> timedelta:
    """Long enough to hold a check and a roll-up, so that an empty slot is a real gap."""
    seconds = max((until - since).total_seconds() / MOST_SLOTS, 1.5 * monitor.schedule.interval)
    if not history.has_single_checks(monitor, since, until):
        grain = DAY if since < timezone.now() - history.HOURS_KEPT else HOUR
        seconds = ceil(seconds / grain) * grain
    return timedelta(seconds=seconds)
