"""What a run tells as it goes. Terminal, database and sockets all consume these."""

from dataclasses import dataclass

from certification.engine.results import Finding, Report, Sketch


@dataclass(frozen=True, slots=True)
class Progressed:
    """A snapshot: first at the start, then a few times a second, also while calls hang.

    `marks` are those of the items covered so far.
    """

    calls: int
    budget: int
    covered: int
    to_cover: int
    activity: str
    marks: tuple[str, ...] = ()
    scene: tuple[Sketch, ...] = ()  # a conversation in which the service called others


@dataclass(frozen=True, slots=True)
class Found:
    """A finding whose key was told before replaces the earlier one, with fewer steps."""

    finding: Finding


@dataclass(frozen=True, slots=True)
class Finished:
    """Always the last event."""

    report: Report


@dataclass(frozen=True, slots=True)
class Paused:
    """Ends a sitting of a run that can pause. `reason` completes "Waiting for ...".

    With `keeps_place`, it relies on data that it has left in the service.
    """

    checkpoint: bytes
    seconds: float
    reason: str
    keeps_place: bool


Event = Progressed | Found | Finished
