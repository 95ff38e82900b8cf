"""Judges the times that one check measured against an objective. Nothing here makes a call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, exp, lgamma, log
from statistics import fmean
from typing import Literal

from registry.descriptions.formats.agreements.model import EVERY_CALL, Objective

# `near` is past the limit, but no further than chance explains.
Status = Literal["met", "near", "breached", "unknown"]

FIRST_LOOK = 5
CLOSER_LOOK = 20
SUSPICIOUS = 0.85  # of a mean's limit
BEYOND_CHANCE = 1e-5
TOLERANCE = 0.5
LEAST_TOLERANCE = 0.005  # seconds; a clock and a network vary by as much


@dataclass(frozen=True, slots=True)
class Standing:
    """How the service stands with the objective of this name. `measured` is in its unit."""

    objective: str
    status: Status
    measured: float | None
    samples: int
    message: str


def typical(seconds: Sequence[float], percentile: float | None) -> float:
    """That percentile, or else the mean without the slowest tenth, which stray calls would sway."""
    ordered = sorted(seconds)
    if percentile:
        return ordered[max(ceil(len(ordered) * percentile / 100), 1) - 1]
    return fmean(ordered[: len(ordered) - len(ordered) // 10])


def bounded(
    objective: Objective, seconds: Sequence[float], calls: int = 1, tolerance: float = TOLERANCE
) -> Objective:
    """With the limit that these times give: their percentile, or their mean plus the tolerance."""
    baseline = typical(seconds, objective.percentile)
    usual = typical(seconds, None)
    limit = baseline if objective.percentile else baseline * (1 + tolerance)
    limit = max(limit, usual + LEAST_TOLERANCE)
    baseline, limit = (float(f"{_in_unit(objective, e, calls):.3g}") for e in (baseline, limit))
    return replace(objective, baseline=baseline, limit=limit)


def further_samples(objective: Objective, seconds: Sequence[float], calls: int = 1) -> int:
    """A few are enough to clear a service, and it takes more to accuse one."""
    if len(seconds) < FIRST_LOOK:
        return FIRST_LOOK - len(seconds)
    limit = _in_unit(objective, objective.limit, calls)
    looks_slow = (
        max(seconds) > limit if objective.percentile else fmean(seconds) > limit * SUSPICIOUS
    )
    return max(CLOSER_LOOK - len(seconds), 0) if looks_slow else 0


def judge(objective: Objective, seconds: Sequence[float], calls: int = 1) -> Standing:
    """`seconds` are the times of a case of so many `calls`, or of single calls."""
    if not seconds:
        return unknown(objective, "no call that it is about was answered as expected")
    limit, took = (
        _in_unit(objective, objective.limit, calls),
        typical(seconds, objective.percentile),
    )
    if objective.percentile:
        late = sum(each > limit for each in seconds)
        is_sure = (
            chance_of(late, len(seconds), 1 - objective.percentile / EVERY_CALL) < BEYOND_CHANCE
        )
    else:
        is_sure = len(seconds) >= CLOSER_LOOK
    status: Status = "met" if took <= limit else "breached" if is_sure else "near"
    return standing(objective, status, _in_unit(objective, took, calls), len(seconds))


def standing(objective: Objective, status: Status, measured: float, samples: int) -> Standing:
    message = f"Measured {objective.figure(measured)}; the objective is that {objective}."
    return Standing(objective.name, status, round(measured, 6), samples, message)


def unknown(objective: Objective, reason: str) -> Standing:
    end = "" if reason.endswith("?") else "."
    return Standing(objective.name, "unknown", None, 0, f"Not measured: {reason}{end}")


def chance_of(misses: int, tries: int, rate: float) -> float:
    """How likely it is to miss so often or more, for a service that misses at just this rate."""
    if misses <= tries * rate:
        return 1.0  # at least a half, which is all that matters
    if rate <= 0:
        return 0.0
    ways = lgamma(tries + 1) - lgamma(misses + 1) - lgamma(tries - misses + 1)
    term, total = exp(ways + misses * log(rate) + (tries - misses) * log(1 - rate)), 0.0
    while term > total * 1e-9:
        total += term
        term *= (tries - misses) / (misses + 1) * rate / (1 - rate)
        misses += 1
    return total


def _in_unit(objective: Objective, figure: float, calls: int) -> float:
    """Turns a time into a throughput, or back."""
    return calls / max(figure, 1e-9) if objective.metric == "throughput" else figure
