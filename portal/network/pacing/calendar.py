"""When a rate lets calls leave: evenly by their slots, and never too many in any second."""

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from portal.network.pacing.terms import Ask, Limit

# A caller that wakes so late still has its slots. Till it reports, they count as used that late.
GRACE = 0.5
REPORT_AWAITED = 30  # a call that left even later than it might still counts, once that is known
ROUNDING = 2e-6


class Slot(NamedTuple):
    begins: float
    ends: float
    pencilled_by: str = ""  # until it is handed over, it may be put off
    rank: float = 0.0  # for a slot of a lower rank


class Batch(NamedTuple):
    """Calls that were handed over. None leaves later than `latest`."""

    latest: float
    calls: int
    held_by: str = ""  # until its caller has said how many left, and when


@dataclass(slots=True)
class Calendar:
    slots: list[Slot] = field(default_factory=list)  # in order, and never overlapping
    batches: list[Batch] = field(default_factory=list)

    def bring_up_to_date(self, limit: Limit, owner: str, ask: Ask, now: float) -> None:
        self.slots = [each for each in self.slots if each.ends > now - GRACE]
        settled = None if ask.taken is None else Batch(ask.left_at, ask.taken)
        batches = (settled if settled and e.held_by == owner else e for e in self.batches)
        gone, given_up = now - limit.window, now - limit.window - REPORT_AWAITED
        self.batches = [
            each
            for each in batches
            if each.calls and each.latest > (given_up if each.held_by else gone)
        ]

    def erase(self, owner: str) -> float:
        """Takes out the owner's pencilled slot, and gives the rank that it had."""
        rank = next((each.rank for each in self.slots if each.pencilled_by == owner), inf)
        self.slots = [each for each in self.slots if each.pencilled_by != owner]
        return rank

    def room_at(self, limit: Limit, calls: int) -> float:
        """When so many further calls fit into the window, however late the others have left."""
        room = limit.calls_in_window - calls
        for batch in sorted(self.batches, reverse=True):
            if (room := room - batch.calls) < 0:
                return batch.latest + limit.window
        return 0.0

    def earliest(self, since: float, now: float) -> float:
        """After a lull there is nothing to catch up with."""
        first = next((each.begins for each in self.slots if each.ends > since), now)
        return max(min(first, now), since)

    def first_gap(self, start: float, length: float, rank: float) -> float:
        for slot in self.slots:
            if slot.begins >= start + length - ROUNDING:
                break
            if slot.ends > start + ROUNDING and slot.rank <= rank:
                start = slot.ends
        return start

    def book(self, slot: Slot, rank: float) -> None:
        """Those of a higher rank move back as far as they must, and so leave no hole."""
        behind = [each for each in self.slots if each.rank > rank]
        self.slots = sorted([slot, *(each for each in self.slots if each.rank <= rank)])
        for each in behind:
            length = each.ends - each.begins
            begins = self.first_gap(each.begins, length, inf)
            self.slots = sorted([*self.slots, each._replace(begins=begins, ends=begins + length)])
