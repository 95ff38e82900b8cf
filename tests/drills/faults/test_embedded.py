"""The embedded portal is killed, and runs out of room: at its first start, and under load."""

import random
import signal
import subprocess
import sys
from contextlib import closing
from time import sleep
from types import SimpleNamespace

import pytest

from tests.drills.cluster import inside
from tests.drills.faults import promises
from tests.drills.faults.drill import SETTINGS, Drill, disk_full
from tests.drills.faults.load import prepared_load
from tests.drills.faults.stand_ins import PATIENCE
from tests.drills.roles import Web
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.processes import wait_until

RUNS = 40
# The moment is too short to hit from outside: a migration's tables are made, and not yet recorded.
DYING_MID_MIGRATION = """
import os, signal
from django.db.migrations.executor import MigrationExecutor
from portal.cli.main import main

def record_or_die(executor, migration, record=MigrationExecutor.record_migration):
    if migration.app_label == "runs":
        os.kill(os.getpid(), signal.SIGKILL)
    record(executor, migration)

MigrationExecutor.record_migration = record_or_die
main()
"""

pytestmark = pytest.mark.timeout(900)


@pytest.fixture
def web(tmp_path):
    portal = Portal(tmp_path, AUDITION_ALLOW_NETWORK=ALLOW_LOOPBACK[1], **SETTINGS)
    portal.environment["AUDITION_URL"] = portal.url
    with closing(Web(portal)) as web:
        yield web


def first_start_is_broken_again_and_again(web):
    """Each start meets what the one before left behind."""
    for name in ("secret.key", "audition.sqlite3"):
        web.start()
        wait_until((web.data / name).exists, PATIENCE, name)
        web.kill()
    dying = [sys.executable, "-c", DYING_MID_MIGRATION, *web.command[1:]]
    ended = subprocess.run(dying, env=web.environment, timeout=PATIENCE, check=False)
    assert ended.returncode == -signal.SIGKILL

    cramped = ["prlimit", "--fsize=65536", *web.command]
    ended = subprocess.run(cramped, env=web.environment, capture_output=True, check=False)
    assert b"The database cannot be used" in ended.stderr
    assert b"Traceback" not in ended.stderr


def test_the_promises_hold_whenever_it_is_killed(web):
    moments = random.Random(12)

    def kill_mid_run(drill):
        with drill.refusing(0), drill.mid_run():
            web.kill()
        web.start().wait_until_ready()

    def kill_at_any_moment(drill):
        sleep(moments.uniform(0, 3))
        web.kill()
        web.start().wait_until_ready()

    def fill_the_disk(drill):
        with drill.mid_run(), disk_full(web), drill.refusing(503):
            sleep(1)  # for each run's next heartbeat

    first_start_is_broken_again_and_again(web)
    web.start().wait_until_ready()
    with inside(SimpleNamespace(web=web)) as call, prepared_load(web.url, call) as load:
        drill = Drill(load, lambda: web.process.poll() is not None)
        outcome = drill.conduct([fill_the_disk, kill_mid_run, *[kill_at_any_moment] * 3], RUNS)
    assert [each for promise in promises.PROMISES for each in promise(outcome)] == []
    assert drill.blows_that_missed(outcome) == []
