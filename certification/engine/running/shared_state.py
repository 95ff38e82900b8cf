"""What is known of a service that does not keep conversations apart."""

from dataclasses import dataclass, field

from certification.engine.conversations.tracker import Position
from certification.engine.solving.planner import Planner


@dataclass
class SharedState:
    """The one state of a service whose cases take turns."""

    is_anchored: bool  # something has shown that the run began in the initial state
    may_be_elsewhere: bool = False  # nothing has, and a first call was refused
    cookies_matter: bool = True  # until a trial shows that they separate nothing
    standing: list[Position] | None = None  # where the last case left it
    unrestorable: set[Planner] = field(default_factory=set)  # their variables no call resets
