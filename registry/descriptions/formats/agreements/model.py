"""Service levels: the objectives of an agreement, whichever language stated them."""

from dataclasses import dataclass, field
from typing import Literal

from registry.descriptions.problems import Problem

Metric = Literal["response_time", "throughput", "availability", "error_rate"]

EVERY_CALL = 100.0
DAY = 86_400
USUAL_WINDOW = 30 * DAY
AT_LEAST: tuple[Metric, ...] = ("throughput", "availability")
SHARES: tuple[Metric, ...] = ("availability", "error_rate")


@dataclass(frozen=True, kw_only=True)
class Objective:
    """Plain data. `limit` and `baseline` are in seconds, calls a second, or a share of 1.

    It is about one `case` ("Suite: case"), one `operation`, or else the whole service. With a
    `window` of seconds it is judged over that time, and otherwise at each check. Without a
    `percentile` it bounds the mean.

    One that cannot be measured has a `reason`, its `terms` as they were stated, and perhaps the
    `wsla` elements that say so again in an export.
    """

    name: str
    metric: Metric | None = None
    limit: float = 0.0
    percentile: float | None = None
    case: str = ""
    operation: str = ""
    window: float | None = None
    baseline: float | None = None
    reason: str = ""
    terms: str = ""
    wsla: str = ""

    @property
    def is_measurable(self) -> bool:
        return self.metric is not None and not self.reason

    def __str__(self) -> str:
        if self.metric is None:
            return self.terms or self.name
        about = f"the case '{self.case}'" if self.case else self.operation or "the service"
        bound = "at least" if self.metric in AT_LEAST else "at most"
        over = f" over {span_text(self.window)}" if self.window else ""
        return f"{self._subject()} of {about} is {bound} {self.figure(self.limit)}{over}"

    def figure(self, value: float) -> str:
        """A value of this objective's metric, with its unit."""
        if self.metric in SHARES:
            return f"{value * 100:.6g}%"
        if self.metric == "throughput":
            return f"{value:,.6g} calls a second" if value < 1 else f"{value:,.1f} calls a second"
        return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.4g} s"

    def _subject(self) -> str:
        noun = (self.metric or "").replace("_", " ")
        if self.metric in SHARES:
            return f"the {noun}"
        if self.percentile == EVERY_CALL:
            return f"every {noun}"
        return f"the {noun} (p{self.percentile:g})" if self.percentile else f"the mean {noun}"


@dataclass(kw_only=True)
class Agreement:
    """`starts` and `ends` are as the document wrote them."""

    name: str
    objectives: list[Objective]
    provider: str = ""
    subscriber: str = ""
    starts: str = ""
    ends: str = ""
    language: Literal["levels", "wsla", "ws-agreement"] = "levels"
    warnings: list[Problem] = field(default_factory=list)


def span_text(seconds: float) -> str:
    """`30 d`, `90 min`."""
    for unit, size in (("d", DAY), ("h", 3_600), ("min", 60)):
        if seconds % size == 0:
            return f"{int(seconds // size)} {unit}"
    return f"{seconds:.10g} s"
