"""Strikes a portal that is under load, and gathers what came of it."""

import resource
from contextlib import contextmanager, suppress

from tests.drills.faults import books
from tests.drills.faults.promises import Outcome
from tests.drills.faults.stand_ins import PATIENCE
from tests.support.processes import wait_until

SETTINGS = {
    "AUDITION_RUN_CALLS": "12",
    "AUDITION_CALL_SECONDS": str(2 * PATIENCE),  # a call that the drill holds is not a silence
    "AUDITION_INCOMING_LIMITS": "off",
}


class Drill:
    def __init__(self, load, casualties):
        self._casualties = casualties
        self.load, self.stand_ins, self.call = load, load.stand_ins, load.call
        self.caught = []  # for each blow: its name, and the runs in flight with their interruptions
        self._endings = []

    def conduct(self, faults, runs):
        """Spreads the faults over at least so many runs."""
        with self.load.going(), self._telling_what_is_stuck():
            for number, self._fault in enumerate(faults):
                self.load.until(runs * number // len(faults))
                self._endings += self.call(books.verdicts).items()
                print(f"After {self.load.accepted} runs: {self._fault.__name__}", flush=True)
                self._fault(self)
                self.load.goes_on(2)
                assert not self._casualties()
            self.stand_ins.keeps_changing = False
            self.load.until(runs)
        with suppress(TimeoutError):  # the promises then say what is missing
            wait_until(self._is_settled, PATIENCE)
        print(f"Accepted {self.load.accepted} runs, and refused {dict(self.load.refusals)}.")
        load, changes, heard = self.load, self.stand_ins.changes, self.stand_ins.heard
        seen = load.services, load.runs, self._endings, dict(changes), dict(heard), load.refusals
        return Outcome(self.call(books.read), *seen)

    @contextmanager
    def mid_run(self, *kind):
        """For a blow that must interrupt a run which is waiting for a service of this kind."""
        with self.stand_ins.holding(*kind):
            self.note_runs_in_flight()
            yield

    def note_runs_in_flight(self):
        self.caught.append((self._fault.__name__, running := self.call(books.running)))
        return running.keys()

    @contextmanager
    def refusing(self, status):
        """Ends once a provider has been answered with this status; 0 is no answer."""
        before = self.load.refusals[status]
        yield
        wait_until(lambda: self.load.refusals[status] > before, PATIENCE, f"status {status}")

    def blows_that_missed(self, outcome):
        runs = outcome.books["runs"]
        return [
            name
            for name, caught in self.caught
            if not any(runs[key]["interruptions"] > count for key, count in caught.items())
        ]

    @contextmanager
    def _telling_what_is_stuck(self):
        try:
            yield
        except TimeoutError as error:
            error.add_note(f"Refused: {dict(self.load.refusals)}. Ended: {self._casualties()}.")
            error.add_note(f"Open runs: {self.call(books.open_runs)}")
            raise

    def _is_settled(self):
        return self.stand_ins.are_all_told() and self.call(books.is_idle)


@contextmanager
def disk_full(*roles):
    """No write to any file succeeds, as on a disk with no room left."""
    _, most = usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    try:
        for each in roles:
            resource.prlimit(each.process.pid, resource.RLIMIT_FSIZE, (0, most))
        yield
    finally:
        for each in roles:
            resource.prlimit(each.process.pid, resource.RLIMIT_FSIZE, usual)
