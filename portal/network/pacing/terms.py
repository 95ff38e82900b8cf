"""What a caller asks of the limits, and what it is given."""

from dataclasses import dataclass
from math import inf
from typing import Literal

DAY = 86_400
# Calls arrive less evenly than they leave, and no second at the service may hold too many.
WINDOW_RESERVE = 1.02
# Slots lie further apart still, so that a call that is a little late puts off no other.
PACING_RESERVE = 1.05
# With fewer slots than this before a deadline, a timed case cannot share them with other runs.
SLOTS_TO_SHARE = 100


@dataclass(frozen=True, slots=True)
class Limit:
    """Callers that name the same `key` share it. Times are seconds since the epoch."""

    key: str
    whose: str  # "the provider's"
    rate: float | None = None
    in_flight: int | None = None
    daily: int | None = None
    used: tuple[int, int] = (0, 0)  # a day's number, and the calls on lasting record for it
    quiet: tuple[float, float] | None = None  # the present or next quiet hours
    backs_off: bool = False  # the service's pleas for a pause are kept under this key

    @property
    def spacing(self) -> float:
        return PACING_RESERVE / (int(self.rate) or self.rate) if self.rate else 0.0

    @property
    def calls_in_window(self) -> int:
        return max(int(self.rate or 0), 1)

    @property
    def window(self) -> float:
        """A good second, or longer for a rate below one."""
        return WINDOW_RESERVE / min(self.rate or 1, 1)

    @property
    def counts(self) -> bool:
        return bool(self.rate or self.in_flight or self.daily)


@dataclass(frozen=True, slots=True)
class Wait:
    """`reason` completes "Waiting for ...". Without `until`, the end is not known."""

    cause: Literal["rate", "turn", "quota", "closed"]
    reason: str
    until: float = 0.0


@dataclass(slots=True)
class Ask:
    calls: int = 0  # slots wanted now
    seats: int = 0  # how many calls it would like to have in flight
    flying: int = 0
    reserve: int = 0  # how much of the day's quota it needs in hand
    promised: int = 0  # how much of that its open cases already have
    spent: int = 0  # since it last asked
    taken: int | None = None  # of its last batch, once it will take no more of them
    left_at: float = 0.0  # when the last of those left
    back_off: float = 0.0
    deadline: float = 0.0  # the shortest in its cases, if they are timed
    keeps: bool = False  # a timed case is under way, and must not lose its seat
    is_urgent: bool = False  # the call goes on with a written case, and so comes before others
    is_guest: bool = False  # a timed case may be waiting for this very call
    lead: float = 0.0  # how long the answer will take to reach it
    waited: float = 0.0  # in all, so far
    waiting: Wait | None = None


@dataclass(slots=True)
class Grant:
    """`count` calls, the first at `start` and each further one `spacing` later, all by `end`."""

    start: float = 0.0
    end: float = 0.0
    count: int = 0
    spacing: float = 0.0
    seats: int = 0
    allowance: float = inf  # of the day's quota, set aside for this caller
    daily: float = inf
    wait: Wait | None = None  # why there is no slot, or none at once
    shortage: Wait | None = None  # why the allowance is less than was asked
    ask_at: float = 0.0  # asking sooner would be in vain
    is_crowded: bool = False  # others are waiting for its cases to end
    should_pause: bool = False


def is_tight(spacing: float, deadline: float) -> bool:
    return 0 < deadline < spacing * SLOTS_TO_SHARE
