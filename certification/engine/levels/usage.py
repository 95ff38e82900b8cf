"""What checks have shown of a service, in a form that adds up and stays small."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import floor, log

from certification.engine.levels.judging import (
    CLOSER_LOOK,
    Standing,
    Status,
    chance_of,
    standing,
    unknown,
)
from registry.descriptions.formats.agreements.model import EVERY_CALL, Objective

SHORTEST = 1e-4
GROWTH = 1.05  # from one bucket of times to the next
BEYOND_CHANCE = 1e-3


@dataclass
class Usage:
    """Plain data. `checks` counts those that could tell whether the service was up.

    `calls` and `errors` leave out the calls of an outage. By operation, `seconds` is the sum of the
    times of its proper answers, and `buckets` counts them by their time.
    """

    checks: int = 0
    outages: int = 0
    calls: int = 0
    errors: int = 0
    seconds: dict[str, float] = field(default_factory=dict)
    buckets: dict[str, dict[str, int]] = field(default_factory=dict)

    def time(self, operation: str, seconds: float) -> None:
        bucket = str(floor(log(max(seconds, SHORTEST) / SHORTEST, GROWTH)))
        counts = self.buckets.setdefault(operation, {})
        counts[bucket] = counts.get(bucket, 0) + 1
        self.seconds[operation] = self.seconds.get(operation, 0) + seconds

    @property
    def availability(self) -> float | None:
        return 1 - self.outages / self.checks if self.checks else None

    @property
    def error_rate(self) -> float | None:
        return self.errors / self.calls if self.calls else None

    def latency(self, percentile: float | None = None, operation: str = "") -> float | None:
        """The mean, or a percentile, which is up to 5% short. Of all operations by default."""
        times = self.times(operation)
        if not (answers := times.total()):
            return None
        if percentile is None:
            return sum(e for name, e in self.seconds.items() if operation in ("", name)) / answers
        wanted = answers * percentile / EVERY_CALL
        for seconds, number in sorted(times.items()):
            if (wanted := wanted - number) <= 0:
                return seconds
        return max(times)

    def times(self, operation: str = "") -> Counter[float]:
        """Answers by the least time of their bucket, so that rounding never accuses."""
        times: Counter[float] = Counter()
        for name, counts in self.buckets.items():
            if operation in ("", name):
                times.update({SHORTEST * GROWTH ** int(k): each for k, each in counts.items()})
        return times


def rolled_up(parts: Iterable[Usage]) -> Usage:
    whole = Usage()
    for part in parts:
        whole.checks += part.checks
        whole.outages += part.outages
        whole.calls += part.calls
        whole.errors += part.errors
        for name, counts in part.buckets.items():
            summed = whole.buckets.setdefault(name, {})
            for bucket, number in counts.items():
                summed[bucket] = summed.get(bucket, 0) + number
            whole.seconds[name] = whole.seconds.get(name, 0) + part.seconds[name]
    return whole


def judge_window(objective: Objective, usage: Usage) -> Standing:
    """`usage` is that of the objective's window. Checks are samples, so chance is allowed for."""
    if not objective.is_measurable:
        return unknown(objective, objective.reason)
    limit = objective.limit
    if objective.metric == "availability":
        measured, misses, tries, rate = usage.availability, usage.outages, usage.checks, 1 - limit
    elif objective.metric == "error_rate":
        measured, misses, tries, rate = usage.error_rate, usage.errors, usage.calls, limit
    else:
        times = usage.times(objective.operation)
        measured = usage.latency(objective.percentile, objective.operation)
        misses, tries = sum(n for seconds, n in times.items() if seconds > limit), times.total()
        rate = 1 - (objective.percentile or 0) / EVERY_CALL
    if measured is None:
        return unknown(objective, "no check in its window has shown it")
    is_past = measured < limit - 1e-12 if objective.metric == "availability" else measured > limit
    if objective.metric == "response_time" and not objective.percentile:
        is_sure = tries >= CLOSER_LOOK
    else:
        is_sure = chance_of(misses, tries, rate) < BEYOND_CHANCE
    status: Status = "met" if not is_past else "breached" if is_sure and misses > 1 else "near"
    return standing(objective, status, measured, tries)
