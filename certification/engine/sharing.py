"""Whether a service keeps conversations apart, and what is known of it where it does not."""

from dataclasses import dataclass, field

from certification.engine.solving.planner import Planner
from certification.engine.tracker import Position
from registry.descriptions.interface import Operation
from registry.descriptions.paths import field_at
from registry.descriptions.protocol import Protocol


@dataclass
class SharedState:
    """The one state of a service whose cases take turns."""

    is_anchored: bool  # something has shown that the run began in the initial state
    may_be_elsewhere: bool = False  # nothing has, and a first call was refused
    cookies_matter: bool = True  # until a trial shows that they separate nothing
    standing: list[Position] | None = None  # where the last case left it
    unrestorable: set[Planner] = field(default_factory=set)  # their variables no call resets


def are_apart(protocols: list[Protocol], operations: list[Operation]) -> bool:
    """Whether no conversation of these operations can upset another."""
    if all(each.safe for each in operations):
        return True
    tokens = [path for protocol in protocols for path in protocol.tokens]
    # A protocol with no token of its own is kept apart by another's, if its calls carry that.
    riders = {name for each in protocols if not each.tokens for name in each.operations}
    return bool(tokens) and all(
        any(field_at(each.request, path) for path in tokens)
        for each in operations
        if each.name in riders
    )
