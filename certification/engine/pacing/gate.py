"""Stands between a run's cases and the limits: a case reserves, and then each call takes a slot."""

from math import inf
from time import monotonic

from portal.network.client import Line
from portal.network.pacing.pacer import Pacer
from portal.network.pacing.terms import SLOTS_TO_SHARE, Ask, Wait, is_tight

LONG_WAIT = 20  # seconds that a run which can pause does not spend on a worker
AMPLE_ALLOWANCE = 2_000
LOOK_AGAIN = 0.05
MAKING_WAY = Wait("turn", "its next turn, having made way for another run")


class Gate:
    """`deadline` is the shortest that any case may have to beat, or 0."""

    def __init__(self, pacer: Pacer, deadline: float) -> None:
        self.pacer, self.deadline = pacer, deadline
        self.can_pause = False
        self.may_cut = True  # breaking off the open cases would do no harm
        self.pause: Wait | None = None  # once set, no further case starts
        self.seats = 1  # how many calls the run would like to have in flight
        self.flying = 0
        self._promised: dict[Line, int] = {}
        self.admits_at = 0.0  # when a case that was refused may ask again

    @property
    def spacing(self) -> float:
        return self.pacer.grant.spacing

    @property
    def is_tight(self) -> bool:
        """Whether one case at a time needs every slot, to have a chance against its deadlines."""
        return is_tight(self.pacer.grant.spacing, self.deadline)

    @property
    def timed_lanes(self) -> int:
        """How many timed cases can be awake without delaying each other."""
        grant = self.pacer.grant
        room = 2 * self.deadline / (SLOTS_TO_SHARE * grant.spacing) if grant.spacing else inf
        return max(
            int(min(room, grant.seats if grant.seats < self.pacer.asked.seats else self.seats)), 1
        )

    @property
    def is_wide_open(self) -> bool:
        """Whether any case could start and end, so that reserving would only cost time."""
        pacer = self.pacer
        wait = pacer.grant.wait
        return pacer.allowance >= AMPLE_ALLOWANCE and not (self.deadline or (wait and wait.until))

    @property
    def is_barred(self) -> bool:
        """Whether no slot is in sight."""
        wait = self.pacer.grant.wait
        return bool(wait and wait.until)

    @property
    def due(self) -> float:
        """When a call that was held back should try again."""
        pacer = self.pacer
        return pacer.stale_at if self._is_seated else pacer.due

    def admit(self, line: Line, calls: int, is_idle: bool = False) -> bool:
        """Reserves so many calls for the case on this line, if it can start now.

        Unless the run `is_idle`, a case is under way that may give back part of its reservation.
        """
        more = max(calls - self._promised.get(line, 0), 0)
        if not self._can_admit(line, more):
            if monotonic() < self.admits_at:
                return False
            self._ask(seats=self.seats if self.deadline or self._promised else 0, more=more)
            if not self._can_admit(line, more):
                grant = self.pacer.grant
                self.admits_at = monotonic() + LOOK_AGAIN
                self._note(grant.wait or grant.shortage, may_pause=is_idle)
                return False
        self._promised[line] = self._promised.get(line, 0) + more
        return True

    def release(self, line: Line) -> None:
        self._promised.pop(line, None)
        self.admits_at = 0.0

    def let_out(self, line: Line, queued: int, is_urgent: bool) -> bool:
        pacer = self.pacer
        if not (self.flying < pacer.grant.seats and pacer.take()):
            if self._is_seated:
                return False
            is_due = monotonic() >= pacer.grant.ask_at or is_urgent > pacer.asked.is_urgent
            if (is_due and not pacer.has_slot) or self.seats > pacer.asked.seats:
                self._ask(self.seats, calls=queued, is_urgent=is_urgent)
            if not (self.flying < pacer.grant.seats and pacer.take()):
                self._note(pacer.grant.wait)
                return False
        if self._promised.get(line):
            self._promised[line] -= 1
        return True

    def refresh(self, is_busy: bool = False, queued: int = 0, is_urgent: bool = False) -> None:
        """Keeps its reservations alive, and gives up the seats that it has no use for."""
        if monotonic() >= self.pacer.stale_at:
            seats = self.seats if is_busy or self._keeps else self.flying
            self._ask(seats, calls=queued, is_urgent=is_urgent)

    def rest(self) -> None:
        self.pacer.ask(Ask())

    @property
    def _is_seated(self) -> bool:
        """Whether it is using all the seats that it can have."""
        return 0 < self.pacer.grant.seats <= self.flying and self.seats <= self.pacer.asked.seats

    @property
    def _keeps(self) -> bool:
        return bool(self.deadline and self._promised)

    def _can_admit(self, line: Line, more: int) -> bool:
        grant, allowance = self.pacer.grant, self.pacer.allowance
        if grant.wait and grant.wait.cause == "closed":
            return False
        if self.deadline and line not in self._promised and (grant.is_crowded or not grant.seats):
            return False
        return allowance == inf or allowance >= sum(self._promised.values()) + more

    def _ask(self, seats: int, calls: int = 0, more: int = 0, is_urgent: bool = False) -> None:
        promised = max(sum(self._promised.values()), min(calls, 1))
        self.pacer.ask(
            Ask(
                calls=calls,
                seats=seats,
                flying=self.flying,
                reserve=promised + more,
                promised=promised,
                deadline=self.deadline,
                keeps=self._keeps,
                is_urgent=is_urgent,
            )
        )
        if self.pacer.grant.should_pause and self.can_pause:
            self.pause = self.pause or MAKING_WAY

    def _note(self, wait: Wait | None, may_pause: bool = True) -> None:
        if wait and (may_pause or wait.cause != "quota"):
            self.pacer.waiting = wait
            if self.can_pause and wait.until > monotonic() + LONG_WAIT:
                self.pause = wait
