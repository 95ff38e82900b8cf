"""What a busy worker writes and announces, by the worker's own functions."""

from collections import defaultdict
from time import perf_counter, sleep

from django.conf import settings

from benchmarks.contracts.load import session_of
from certification.runs import leases
from certification.runs.conduct import WRITE_SECONDS
from certification.runs.recording import record_progress
from frontend.websockets.tickets import ticket_for
from portal.live import announce
from tests.actors.contractors import offered
from tests.actors.providers import provider, submitted

LISTED = 20
STEPS_A_LISTING = 3


class Events:
    def __init__(self):
        owners = [provider(f"Provider{each}") for each in range(settings.RUNS_AT_ONCE)]
        for number in range(LISTED):
            offered(owners[0], f"http://127.0.0.1:9/listed-{number}")
        services = [submitted(each, f"http://127.0.0.1:9/{each.id}") for each in owners]
        self._runs = [leases.claim(each.runs.get().id) for each in services]
        self._cookies = [f"{settings.SESSION_COOKIE_NAME}={session_of(each)}" for each in owners]
        self.ticket, self.times = ticket_for("directory"), defaultdict(list)

    def seat(self, number):
        """A run, and the cookie of one who may watch it."""
        number %= len(self._runs)
        return self._runs[number].id, self._cookies[number]

    def happen(self, seconds):
        """An event is timed from before it is stored."""
        for step in range(1, round(seconds / WRITE_SECONDS) + 1):
            for run in self._runs:
                self.times[run.id].append(began := perf_counter())
                assert record_progress(run, {"activity": f"Step {step}", "calls": step}, [])
                sleep(max(began + WRITE_SECONDS / len(self._runs) - perf_counter(), 0))
            if step % STEPS_A_LISTING == 0:
                self.times["directory"].append(perf_counter())
                announce("directory")
