"""What the four steps tell of one candidate. All is plain data."""

from dataclasses import dataclass, field

from certification.engine.results import Verdict
from certification.engine.selection.results import Selection

STEPS = {
    1: "interface match",
    2: "boundary values",
    3: "paths of the component",
    4: "paths of the graph",
}


@dataclass(frozen=True, slots=True)
class Played:
    """A test case as it went. Each of `calls` reads like `confirm() -> ok`."""

    step: int
    name: str
    calls: list[str]


@dataclass(frozen=True, slots=True)
class Assessment:
    """A candidate that `passed` is suitable. Any other stopped at `step`, as `story` shows.

    `seconds` is the mean time of its answers.
    """

    component: str
    verdict: Verdict
    step: int
    reason: str
    selection: Selection
    story: list[str] = field(default_factory=list)
    cases: list[Played] = field(default_factory=list)
    calls: int = 0
    seconds: float = 0
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Assessing:
    """A snapshot."""

    step: int
    calls: int
    activity: str


@dataclass(frozen=True, slots=True)
class Assessed:
    """Always the last event."""

    assessment: Assessment
