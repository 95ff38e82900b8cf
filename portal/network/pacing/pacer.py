"""The caller's side: holds a batch of timed slots, so that most calls need not ask."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic, sleep
from uuid import uuid4

from portal.network.messages import Response
from portal.network.pacing.backoff import pause_asked
from portal.network.pacing.desk import Desk
from portal.network.pacing.store import MemoryStore
from portal.network.pacing.terms import Ask, Grant, Limit, Wait

REFRESH_SECONDS = 0.25
LONGEST_LEAD = 0.5


class Pacer:
    def __init__(self, desk: Callable[[Ask], Grant], run_id: str) -> None:
        self._desk, self.run_id = desk, run_id
        self.grant = Grant(allowance=0)
        self.allowance = 0.0
        self.waited = 0.0
        self.waiting: Wait | None = None  # what last held a call back
        self.stale_at = 0.0
        self.last_slot = 0.0
        self.left_at = 0.0  # the last call's; whoever sends it may know better
        self._left, self._slot, self._end = 0, 0.0, 0.0
        self._spent = self._taken = 0
        self._lead, self.asked = 0.0, Ask()

    def take(self) -> bool:
        """Whether a call may leave this instant. If so, it is counted."""
        now = monotonic()
        if not (self._left and self.allowance >= 1 and self._slot <= now <= self._end):
            return False
        self.last_slot, self.left_at = self._slot, now
        self._slot += self.grant.spacing
        self._left -= 1
        self.allowance -= 1
        self._spent += 1
        self._taken += 1
        return True

    @property
    def has_slot(self) -> bool:
        return self._left > 0 and self.allowance >= 1 and monotonic() <= self._end

    @property
    def due(self) -> float:
        """When a call that was held back should try again."""
        return self._slot if self.has_slot else self.grant.ask_at

    def ask(self, ask: Ask) -> None:
        """A slot that is still to come is kept. Batches grow and shrink with their use."""
        if is_over := not (ask.seats and self.has_slot):
            self._left = 0
        ask.taken, ask.left_at = self._taken if is_over else None, self.left_at
        is_renewal = ask.calls and is_over
        ask.calls = max(ask.calls, 2 * self._taken) if is_renewal else 0
        ask.spent, ask.waited, ask.waiting = self._spent, self.waited, self.waiting
        ask.lead, asked, self.asked = self._lead, monotonic(), ask
        self.grant = grant = self._desk(ask)
        now = monotonic()
        self.allowance, self.stale_at, self._spent = grant.allowance, now + REFRESH_SECONDS, 0
        if grant.wait and grant.wait.cause == "rate":
            self.stale_at = max(self.stale_at, grant.ask_at)  # it will ask then anyway
        self.waiting = None
        # A slot that came too late to be used is asked for further ahead next time.
        is_missed = grant.count and now > grant.end - grant.spacing * (grant.count - 1)
        self._lead = min(now - asked, LONGEST_LEAD) if is_missed else self._lead / 2
        if is_renewal or not grant.seats or (grant.wait and grant.wait.cause == "closed"):
            self._left, self._slot, self._end = grant.count, grant.start, grant.end
            self._taken = 0 if grant.count else self._taken

    def wait_for_one(self, patience: float, is_guest: bool = False) -> Wait | None:
        """Blocks until a call may leave, or gives what would keep it waiting too long."""
        began = monotonic()
        while not self.take():
            if not self.has_slot:
                held = self.asked  # by the cases of the same run
                seats, calls = max(held.seats, 1), max(held.promised, 1)
                ask = replace(held, calls=1, seats=seats, flying=0, reserve=calls, promised=calls)
                self.ask(replace(ask, back_off=0, is_guest=is_guest))
            now, self.waiting = monotonic(), None if self.has_slot else self.grant.wait
            if self.waiting and max(now, self.waiting.until) > began + patience:
                return self.waiting
            sleep(pause := max(self.due - now, 0))
            self.waited += pause
        return None

    def heed(self, response: Response) -> None:
        """Takes note of the answer to a call that was made on its own."""
        self.left_at = max(self.left_at, response.sent)
        if pause := pause_asked(response):
            self.back_off(pause)

    def back_off(self, seconds: float) -> None:
        self.ask(replace(self.asked, calls=0, back_off=seconds))


_of_process: list[Pacer] = []


def govern_process(pacer: Pacer) -> None:
    """For the process of one run, all of whose calls are then limited."""
    _of_process[:] = [pacer]


def process_pacer() -> Pacer | None:
    return _of_process[0] if _of_process else None


def own_pacer(rate: float | None) -> Pacer:
    """Shares its limit with nobody."""
    limit = Limit("own", "the", rate, backs_off=True)
    return Pacer(Desk(MemoryStore(), [limit]).answer, str(uuid4()))
