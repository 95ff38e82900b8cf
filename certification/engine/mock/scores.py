"""What a measurement of strength tells. All is plain data, so `dataclasses.asdict` gives JSON."""

from dataclasses import dataclass
from typing import Literal

from certification.engine.mock.mutants import Kind

Judge = Literal["suites", "protocol"]


class Unmeasurable(Exception):
    """The specification's strength cannot be measured. The message says why."""


@dataclass(frozen=True, slots=True)
class Fate:
    """One mutant. `caught_by` gives each judge's finding."""

    kind: Kind
    description: str
    place: str
    differs: bool
    caught_by: dict[Judge, str]
    doubt: str  # why an audition that did not catch it was inconclusive, if one was


@dataclass(frozen=True, slots=True)
class Score:
    caught: int
    of: int
    share: float


@dataclass(frozen=True, slots=True)
class Strength:
    """Scores count only the mutants that differ. A judge that the specification lacks has none."""

    scores: dict[Judge, Score]
    together: Score
    mutants: list[Fate]
    notes: list[str]
    seed: int
    seconds: float

    @property
    def survivors(self) -> list[Fate]:
        """Those that would pass."""
        return [m for m in self.mutants if m.differs and not (m.caught_by or m.doubt)]

    @property
    def undecided(self) -> list[Fate]:
        """Those that would neither pass nor fail."""
        return [each for each in self.mutants if each.doubt and not each.caught_by]


@dataclass(frozen=True, slots=True)
class Measuring:
    """A snapshot: first at the start, then a few times a second."""

    done: int
    mutants: int
    caught: int
    activity: str


@dataclass(frozen=True, slots=True)
class Measured:
    """Always the last event."""

    strength: Strength
