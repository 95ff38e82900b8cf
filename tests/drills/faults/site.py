"""The parts of a production portal, and the ways to break them."""

import subprocess
import tempfile
from contextlib import ExitStack, suppress
from time import sleep

from psutil import NoSuchProcess, Process
from websockets.sync.client import connect

from frontend.websockets.tickets import ticket_for
from tests.drills.faults import books
from tests.drills.faults.broker import overheard
from tests.drills.faults.drill import SETTINGS, disk_full
from tests.drills.faults.stand_ins import PATIENCE
from tests.drills.roles import production
from tests.support.processes import free_port, wait_until
from tests.support.programs import Postgres, private_redis

AWAY_SECONDS = 3
DOUBLED_RUNS = 15
SWEEP, CONDUCT = "certification.runs.tasks.sweep", "certification.runs.tasks.conduct_next"


def _sandbox_server(role):
    [server] = Process(role.process.pid).children()
    return server


class Site:
    def __init__(self, folder, stack):
        data = stack.enter_context(tempfile.TemporaryDirectory(prefix="audition-postgres-"))
        self.postgres = stack.enter_context(Postgres(data))
        self._folder, self._redis_port = folder, free_port()
        self._redis = stack.enter_context(ExitStack())
        self._start_redis()
        urls = f"{self.postgres.url}/postgres", self.redis_url
        self.portal = portal = stack.enter_context(production(folder, *urls, **SETTINGS))
        self.web, self.beats = portal.web, [portal.role("beat"), portal.role("beat")]
        self.workers = [portal.role("worker"), portal.role("worker")]
        portal.start(self.web, self.beats[0], *self.workers)

    def kill_all_workers_during_an_alert_and_a_job(self, drill):
        """Waits out the held alert's lease, or the later faults would meet no alert on its way."""
        with drill.stand_ins.holding("hook"), ExitStack() as thaw:
            for each in map(_sandbox_server, self.workers):  # or the job would be over too soon
                each.suspend()
                thaw.callback(each.resume)
            drill.call(books.start_job, "correct-0")
            wait_until(lambda: drill.call(books.jobs)[0]["state"] == "running", PATIENCE, "the job")
            for each in self.workers:
                each.kill()
        self.portal.start(*self.workers)
        wait_until(drill.stand_ins.have_all_been_heard_of, PATIENCE, "the alerts")

    def run_two_beats(self, drill):
        """The second goes on until both are killed."""
        self.portal.start(self.beats[1])
        with overheard(self.redis_url) as tasks:
            wait_until(
                lambda: len({e["origin"] for e in tasks if e["task"] == SWEEP}) == 2,
                PATIENCE,
                "a sweep from each beat",
            )

    def deliver_tasks_twice(self, drill):
        with overheard(self.redis_url, doubling=True) as tasks:
            drill.load.goes_on(DOUBLED_RUNS)
            wanted = {SWEEP, CONDUCT, "certification.contracts.tasks.start_due_checks"}
            wait_until(lambda: wanted <= {each["task"] for each in tasks}, PATIENCE, "the copies")

    def kill_a_worker_and_beat(self, drill):
        """The other worker must see every run through on its own."""
        with drill.stand_ins.holding():
            worker = wait_until(self._busy_worker, PATIENCE, "a busy worker")
            caught = drill.note_runs_in_flight()
            for each in (worker, *self.beats):
                each.kill()
        wait_until(lambda: caught <= drill.call(books.verdicts).keys(), PATIENCE, "their verdicts")
        drill.load.goes_on(2)
        self.portal.start(worker, self.beats[0])

    def kill_the_web_server(self, drill):
        with drill.refusing(0), drill.mid_run("relay"):
            self.web.kill()
        self.portal.start(self.web)

    def restart_redis_empty(self, drill):
        ticket = drill.call(ticket_for, "directory")
        address = f"ws{self.web.url.removeprefix('http')}/ws/live/?ticket={ticket}"
        with connect(address, origin=self.web.url, open_timeout=PATIENCE, max_queue=None) as page:
            with drill.mid_run("relay"):
                self._redis.close()
            sleep(AWAY_SECONDS)
            with suppress(TimeoutError):  # what it heard before
                while True:
                    page.recv(0.1)
            self._start_redis()
            assert page.recv(PATIENCE) == "directory"

    def restart_postgresql(self, drill):
        with drill.refusing(503), drill.mid_run():
            self.postgres.stop("immediate")
            sleep(1)  # for each run's next heartbeat
        self.postgres.start()

    def fill_the_disk(self, drill):
        """PostgreSQL stops when it cannot write its log, and is started once there is room."""
        first = int((self.postgres.folder / "postmaster.pid").read_text().split()[0])
        with drill.mid_run(), disk_full(self.web, self.beats[0], *self.workers):
            with drill.refusing(503):
                subprocess.run(self._limit(first), user=self.postgres.user, check=True)
                for each in Process(first).children():  # some end meanwhile
                    subprocess.run(self._limit(each.pid), user=self.postgres.user, check=False)
            sleep(1)
        self.postgres.stop("immediate")
        self.postgres.start()

    def kill_a_sandbox(self, drill):
        with drill.mid_run():
            for worker in self.workers:
                for each in _sandbox_server(worker).children():
                    with suppress(NoSuchProcess):
                        each.kill()

    def casualties(self):
        """The logs of the processes that have ended by themselves."""
        roles = self.web, self.beats[0], *self.workers
        return [each.log.read_text()[-3000:] for each in roles if each.process.poll() is not None]

    def _start_redis(self):
        self.redis_url = self._redis.enter_context(private_redis(self._folder, self._redis_port))

    def _busy_worker(self):
        """The one with the most runs."""
        runs = {each: len(_sandbox_server(each).children()) for each in self.workers}
        return max(runs, key=runs.get) if any(runs.values()) else None

    @staticmethod
    def _limit(process):
        return ["prlimit", "--fsize=0:", f"--pid={process}"]
