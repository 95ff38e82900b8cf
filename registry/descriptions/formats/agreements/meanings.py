"""Neither WSLA nor WS-Agreement defines its metrics, so their names and units must tell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import isfinite

from registry.descriptions.formats.agreements.model import (
    AT_LEAST,
    DAY,
    EVERY_CALL,
    USUAL_WINDOW,
    Metric,
    Objective,
)

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+(?:\.\d+)?")
SECONDS = {
    **dict.fromkeys(("ns", "nanosecond"), 1e-9),
    **dict.fromkeys(("us", "µs", "μs", "microsecond"), 1e-6),
    **dict.fromkeys(("ms", "msec", "milli", "millisec", "millisecond"), 1e-3),
    **dict.fromkeys(("s", "sec", "second"), 1.0),
    **dict.fromkeys(("min", "minute"), 60.0),
    **dict.fromkeys(("h", "hr", "hour"), 3_600.0),
    **dict.fromkeys(("d", "day"), float(DAY)),
    **dict.fromkeys(("w", "week"), 7.0 * DAY),
    "month": 30.0 * DAY,
    "year": 365.0 * DAY,
}
PERCENT = ("%", "percent", "percentage", "per cent", "pct")
NO_UNIT = ("", "none", "ratio", "fraction", "probability", "double", "float", "decimal")
# These have an availability or a response time of their own, which no call to the service shows.
ELSEWHERE = re.compile(
    r"\b(cpu|memory|ram|disk|storage|network|packet|link|bandwidth|vm|host|node|database|db|support"
    r"|ticket|incident|helpdesk|desk|repair|recovery|backup|replication|queue|boot|provisioning"
    r"|delivery|shipping|jitter|variance|deviation|violations?|count|number|total|sum|min|minimum)\b"
)
NAMES: dict[str, re.Pattern[str]] = {
    "response_time": re.compile(r"(response|reply|answer|round ?trip) ?time|latency|\bres?p? ?t\b"),
    "downtime": re.compile(r"down ?time|un ?availab|outage"),
    "availability": re.compile(r"availability|up ?time"),
    "success": re.compile(r"success"),
    "error_rate": re.compile(r"(error|failure|fault)s? ?(rate|ratio|percent)"),
    "throughput": re.compile(r"through ?put|transaction ?rate|\b[trq]ps\b|per second"),
}
OPPOSITES: dict[str, Metric] = {"downtime": "availability", "success": "error_rate"}
PERCENTILE = re.compile(r"\bp (\d\d(?:\.\d+)?)\b|\b(\d\d(?:\.\d+)?) (?:th )?percentile")
MEAN = re.compile(r"\b(average|avg|mean)")
SURELY_MILLISECONDS = 50  # nobody promises an answer within so many seconds
UPPER_BOUNDS, LOWER_BOUNDS = ("<", "<="), (">", ">=")


@dataclass(frozen=True, kw_only=True)
class Clause:
    """One comparison in a document. `names` are those of its quantity, the nearest first.

    `statistic` is a percentile, or "mean", where the document's structure says so.
    """

    names: tuple[str, ...]
    operator: str
    value: str
    unit: str = ""
    statistic: float | str | None = None
    window: float | None = None
    operation: str = ""
    case: str = ""

    def __str__(self) -> str:
        return f"{self.names[0]} {self.operator} {self.value} {self.unit}".strip()


class Unmeasurable(Exception):
    """The message completes "It cannot be measured: ..."."""


def seconds_in(unit: str) -> float | None:
    unit = unit.strip().lower()
    return SECONDS.get(unit) or SECONDS.get(unit.removesuffix("s"))


def objective_of(name: str, clause: Clause) -> tuple[Objective, str]:
    """Also gives what had to be assumed, if anything. Raises `Unmeasurable`."""
    kind, value = _kind(clause), _number(clause.value)
    wanted = LOWER_BOUNDS if kind in (*AT_LEAST, "success") else UPPER_BOUNDS
    if clause.operator not in wanted:
        bound = "lower" if wanted is LOWER_BOUNDS else "upper"
        raise Unmeasurable(
            f"only {'a' if bound == 'lower' else 'an'} {bound} bound is checked here"
        )
    objective = Objective(name=name, operation=clause.operation, case=clause.case)
    if kind == "response_time":
        return _response_time(objective, clause, value)
    if kind == "throughput":
        if not clause.case:
            raise Unmeasurable("a service's throughput shows only under load, and none is applied")
        percentile = _percentile(clause, None)
        return replace(objective, metric="throughput", limit=value, percentile=percentile), ""
    share, assumed = _share(clause, value, is_high=wanted is LOWER_BOUNDS)
    metric = OPPOSITES.get(kind) or ("availability" if kind == "availability" else "error_rate")
    limit = round(1 - share if kind in OPPOSITES else share, 12)
    window = clause.window or USUAL_WINDOW
    return replace(objective, metric=metric, limit=limit, window=window, operation=""), assumed


def _phrases(clause: Clause) -> Iterator[str]:
    return (" ".join(WORD.findall(name)).lower() for name in clause.names)


def _kind(clause: Clause) -> str:
    for phrase in _phrases(clause):
        kind = next((kind for kind, pattern in NAMES.items() if pattern.search(phrase)), None)
        is_floor = kind in (*AT_LEAST, "success")  # as in `MinAvailability`
        if ELSEWHERE.search(re.sub(r"\bmin(imum)?\b", "", phrase) if is_floor else phrase):
            break
        if kind:
            return kind
    raise Unmeasurable(f"calls to the service do not show {clause.names[0]}")


def _number(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        raise Unmeasurable(f"its limit, '{text}', is not a number") from None
    if not (isfinite(value) and value >= 0):
        raise Unmeasurable(f"its limit, {text}, is out of range")
    return value


def _response_time(objective: Objective, clause: Clause, value: float) -> tuple[Objective, str]:
    named = (seconds_in(word) for phrase in _phrases(clause) for word in phrase.split()[1:][-1:])
    scale, assumed = seconds_in(clause.unit), ""
    if scale is None and clause.unit.lower() not in NO_UNIT:
        raise Unmeasurable(f"its unit, '{clause.unit}', is not one of time")
    if not (scale := scale or next((each for each in named if each and each <= 1), None)):
        unit = "seconds" if value < SURELY_MILLISECONDS else "milliseconds"
        scale, assumed = seconds_in(unit) or 1, f"has no unit, so {value:g} is read as {unit}"
    if not (limit := round(value * scale, 9)):
        raise Unmeasurable("no answer comes in no time")
    percentile, window = _percentile(clause, EVERY_CALL), None if clause.case else clause.window
    timed = replace(objective, metric="response_time", limit=limit, percentile=percentile)
    return replace(timed, window=window), assumed


def _percentile(clause: Clause, otherwise: float | None) -> float | None:
    if clause.statistic is not None:
        return None if isinstance(clause.statistic, str) else clause.statistic
    for phrase in _phrases(clause):
        if found := PERCENTILE.search(phrase):
            return float(found[1] or found[2])
        if "median" in phrase or MEAN.search(phrase):
            return 50.0 if "median" in phrase else None
    return otherwise


def _share(clause: Clause, value: float, is_high: bool) -> tuple[float, str]:
    """`is_high`: a good service has a share near 1, so 0.95 is 95% whatever its unit says."""
    unit = clause.unit.lower()
    if unit not in (*PERCENT, *NO_UNIT) or value > 100:
        raise Unmeasurable("it is not stated as a share or a percentage")
    if unit in PERCENT and is_high and 0 < value < 1:
        return value, f"is in percent, yet {value:g} is read as {value * 100:g}%"
    is_percent = unit in PERCENT or value > 1 or (value == 1 and not is_high)
    return value / 100 if is_percent else value, ""
