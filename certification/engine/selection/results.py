"""What a selection tells. All is plain data, so `dataclasses.asdict` gives JSON."""

from dataclasses import dataclass, field
from typing import Literal

from certification.engine.results import Verdict
from certification.engine.selection.matching import Level
from certification.engine.selection.wrappers import Mapping, Wrapper


@dataclass(frozen=True, slots=True)
class Offer:
    """A candidate's operation. `reason` is its first miss, or why it could not be tried."""

    name: str
    explanation: list[str]
    orders: int  # of its parameters and results
    outcome: Literal["passed", "missed", "undecided", "untried"] = "untried"
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An example to add. `answers` are what each mapping gave for `call`, where they differed."""

    between: list[str]
    call: str
    answers: dict[str, str]


@dataclass(frozen=True, slots=True)
class Choice:
    """For one required operation. `mapping` reads like `add(x=a, y=b)`."""

    level: Level | None
    candidates: list[str]
    chosen: str | None
    conflictive: bool
    mapping: str
    reason: str
    offers: list[Offer]
    suggestion: Suggestion | None = None

    @property
    def is_weak(self) -> bool:
        """Whether the names leave it open what the match does."""
        return self.level in ("soft", "near-soft")


@dataclass(frozen=True, slots=True)
class Row:
    """One wrapper over the conflictive operations, and how it fared in the reduced suite."""

    operations: dict[str, str]
    passed: int
    failed: int
    untried: int


@dataclass(frozen=True, slots=True)
class Confirmation:
    """The exhaustive suite under the winning wrapper. Reasons are by the name of the case."""

    cases: int
    passed: int
    failed: dict[str, str]
    undecided: dict[str, str]
    gaps: list[str]


@dataclass(frozen=True, slots=True)
class Selection:
    """`wrapper` is None unless every operation has its choice. `table` may be cut short."""

    verdict: Verdict
    summary: str
    operations: dict[str, Choice]
    calls: int = 0
    reduced_cases: int = 0
    wrappers: int = 0
    table: list[Row] = field(default_factory=list)
    wrapper: Wrapper | None = None
    confirmation: Confirmation | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Trying:
    """A snapshot: after each case, and a few times a second while calls wait."""

    calls: int
    activity: str


@dataclass(frozen=True, slots=True)
class Selected:
    """Always the last event. `possible` has each operation's mappings still in question."""

    selection: Selection
    possible: dict[str, list[Mapping]]
