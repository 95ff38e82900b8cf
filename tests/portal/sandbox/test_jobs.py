import os
import subprocess
import sys
from pathlib import Path

import pytest

from portal.sandbox.jobs import Aborted, Resident, stream
from portal.sandbox.plain import storable
from tests.portal.sandbox import jobs
from tests.support.processes import running, wait_until

PARENT = """
from portal.sandbox.jobs import stream
from tests.portal.sandbox.jobs import spinning
for pid in filter(None, stream(spinning, seconds=100)):
    print(pid, flush=True)
"""


def items(job, *arguments, seconds=60, **limits):
    return filter(None, stream(job, *arguments, seconds=seconds, **limits))


def is_gone(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return True
    return False


def test_a_job_past_its_time_is_killed():
    list(items(jobs.environment))  # the server is warm
    job = items(jobs.spinning, seconds=2)
    pid = next(job)
    with pytest.raises(Aborted, match="took longer than 2 s"):
        next(job)
    assert wait_until(lambda: is_gone(pid), 4)


def test_a_job_past_its_memory_is_stopped():
    with pytest.raises(Aborted, match="ran out of memory"):
        list(items(jobs.greedy, memory=512 << 20))


def test_a_job_that_dies_is_reported_after_what_it_sent():
    job = items(jobs.dying)
    assert next(job) == "before"
    with pytest.raises(Aborted, match="cut off"):
        next(job)


def test_a_crash_is_logged_without_its_message(caplog):
    with pytest.raises(Aborted, match="ValueError"):
        list(items(jobs.raising, "hunter2"))
    assert "in raising" in caplog.text
    assert "hunter2" not in caplog.text


def test_a_job_does_not_inherit_the_portals_settings():
    assert "DJANGO_SETTINGS_MODULE" in os.environ
    assert "DJANGO_SETTINGS_MODULE" not in next(items(jobs.environment))


def test_a_job_dies_with_its_parent():
    root = str(Path(__file__).parents[3])
    options = {"stdout": subprocess.PIPE, "env": os.environ | {"PYTHONPATH": root}}
    with running([sys.executable, "-c", PARENT], **options) as parent:
        pid = int(parent.stdout.readline())
        parent.kill()
    assert wait_until(lambda: is_gone(pid))


def test_what_postgresql_would_refuse_is_replaced():
    awkward = {"a\0": ("\0", "\ud800", float("inf"), 1.5, True, None)}
    assert storable(awkward) == {"a␀": ["␀", "?", "inf", 1.5, True, None]}


def test_a_resident_keeps_its_state_and_is_cut_off_when_it_hangs():
    with Resident(jobs.tallying, seconds=60, memory=1 << 30) as child:
        assert [child.ask("word", seconds=30, tick=int) for _ in range(2)] == [1, 2]
        with pytest.raises(Aborted, match="took longer"):
            child.ask("hang", seconds=0.3, tick=int)
