"""What is on record for one limit: its calendar of slots, its seats and its quota."""

from dataclasses import dataclass, field
from math import inf

from portal.network.pacing.calendar import Calendar
from portal.network.pacing.terms import DAY, Ask, Limit

LEASE = 30  # after this long without a word, a caller is taken for dead
PLACE_KEPT = 1  # as long does a silent caller keep its place in the line for a seat
TURN = 1


@dataclass(slots=True)
class Holder:
    seen: float
    since: float = 0.0  # when it got its seats, or began to wait for one
    seats: int = 0
    allowance: int = 0
    is_waiting: bool = False
    is_sole: bool = False  # it needs the limit to itself

    def rank(self, now: float) -> tuple[int, float]:
        """First those whose turn it is, then those who wait, then those who have had their turn."""
        if self.is_waiting or not self.seats:
            return 1, self.since if self.is_waiting else now
        return (0, 0) if now < self.since + TURN else (2, -self.since)


@dataclass(slots=True)
class Ledger:
    day: int = 0
    used: int = 0
    closed_until: float = 0.0
    calendar: Calendar = field(default_factory=Calendar)
    holders: dict[str, Holder] = field(default_factory=dict)

    def bring_up_to_date(self, limit: Limit, owner: str, ask: Ask, now: float) -> None:
        self.calendar.bring_up_to_date(limit, owner, ask, now)
        for name, holder in list(self.holders.items()):
            holder.is_waiting &= now < holder.seen + PLACE_KEPT or name == owner
            if now > holder.seen + LEASE and name != owner:
                self.used += self.holders.pop(name).allowance  # it may have made those calls
        if limit.daily:
            if self.day != (today := int(now // DAY)):
                self.day, self.used = today, 0
            day, on_record = limit.used
            self.used = max(self.used + ask.spent, on_record if day == today else 0)

    def others(self, owner: str) -> list[Holder]:
        return [holder for name, holder in self.holders.items() if name != owner]

    def seats_for(self, limit: Limit, owner: str, is_guest: bool, now: float) -> tuple[int, bool]:
        """How many are free for the owner, and whether it should make way for others."""
        own, capacity = self.holders[owner], limit.in_flight or inf
        others = [each for each in self.others(owner) if each.seats or each.is_waiting]
        rivals = [each for each in others if (each.is_sole or own.is_sole) and not is_guest]
        ahead = [each for each in others if each.rank(now) < own.rank(now)]
        is_outranked = len(ahead) >= capacity or any(each in rivals for each in ahead)
        if any(each.seats for each in rivals):
            return 0, is_outranked
        free = capacity - sum(each.seats for each in others)
        share = max(capacity / (len(others) + 1), 1)
        return int(max(min(free, share, 1e6), 0)), is_outranked
