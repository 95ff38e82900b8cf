"""What a run waits for, and when it gives its worker back."""

from base64 import b64decode, b64encode
from datetime import timedelta
from time import monotonic
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from certification.engine.pacing.gate import LONG_WAIT
from certification.runs import leases
from certification.runs.fairness import is_in_the_way
from certification.runs.models import Checkpoint, Run, State, Verdict
from certification.runs.recording import abandon
from portal.accounts.sealing import seal, unseal
from portal.network.pacing.desk import Desk
from portal.network.pacing.terms import Ask, Wait
from portal.sandbox.plain import Plain

LONGEST_WAIT_IN_PLACE = 600  # for a job that cannot pause, and would have to begin again
MOST_RESTARTS = 2
TURN_SECONDS = 20  # of waiting on a worker, after which a run makes way for another organisation
SHOWN_SECONDS = 1.5  # so that a page does not flicker between waiting and calling


class Watch:
    """Follows one sitting."""

    def __init__(self, run: Run, desk: Desk) -> None:
        self.run, self.desk = run, desk
        self._wait: Wait | None = None
        self._seen = 0.0

    def told(self, progress: Plain) -> dict[str, Any]:
        """The run's fields that say what it waits for."""
        now = monotonic()
        if wait := self.desk.waiting:
            self._wait, self._seen = wait, now
        if not (wait := self._wait) or now > self._seen + SHOWN_SECONDS:
            return {"waits_for": "", "waits_until": None}
        seconds = wait.until - now
        if wait.cause == "rate":
            seconds = (progress.get("budget", 0) - progress.get("calls", 0)) * self.desk.spacing
        until = timezone.now() + timedelta(seconds=seconds) if seconds > 0 else None
        return {"waits_for": wait.reason, "waits_until": until}

    def make_way(self) -> None:
        has_had_its_turn = self.run.scheduled or self.desk.excused > TURN_SECONDS
        if has_had_its_turn and self.desk.spent and is_in_the_way(self.run):
            self.desk.should_pause = True

    def stalled(self) -> Wait | None:
        wait = self.desk.waiting
        return wait if wait and wait.until > monotonic() + LONGEST_WAIT_IN_PLACE else None


def in_sight(desk: Desk) -> Wait | None:
    """A long wait that even the first call would meet."""
    wait = desk.answer(Ask(reserve=1)).wait
    return wait if wait and wait.until > monotonic() + LONG_WAIT else None


def put_off(run: Run, wait: Wait, has_begun: bool) -> None:
    if has_begun and run.restarts >= MOST_RESTARTS:
        summary = f"The run does not fit the limits: each time, it had to stop for {wait.reason}."
        abandon(run, Verdict.INCONCLUSIVE, summary)
    else:
        restarts = F("restarts") + int(has_begun)
        leases.hand_back(run, wait.until - monotonic(), wait.reason, restarts=restarts)


@transaction.atomic
def pause(run: Run, checkpoint: bytes, seconds: float, reason: str, keeps_place: bool) -> None:
    if leases.hand_back(run, seconds, reason, keeps_place=keeps_place, interruptions=0):
        Checkpoint(run=run, sealed=seal(b64encode(checkpoint).decode())).save()


def checkpoint_of(run: Run) -> bytes:
    kept = Checkpoint.objects.filter(run=run).first()
    return b64decode(unseal(kept.sealed)) if kept else b""


def wake_all() -> None:
    """Each will look at the limits again, and wait on if it must."""
    now = timezone.now()
    Run.objects.filter(state=State.QUEUED, due_at__gt=now).update(due_at=now)
    leases.ring_if_due()
