import os

import pytest

from portal.sandbox import lingering
from portal.sandbox.jobs import MEMORY_BYTES, Aborted, Resident
from tests.portal.sandbox.test_jobs import is_gone
from tests.support.processes import wait_until


def dividing():
    return lambda divisor: os.getpid() // divisor


@pytest.fixture
def pid_for():
    lingerers = lingering.Lingerers()

    def start():
        return Resident(dividing, seconds=60, memory=MEMORY_BYTES)

    return lambda key, divisor=1: lingerers.ask(key, start, divisor, seconds=60)


def test_a_child_answers_again_for_its_own_key_only(pid_for):
    assert pid_for("a") == pid_for("a") != pid_for("b")


def test_a_child_that_crashed_is_not_asked_again(pid_for):
    first = pid_for("a")
    with pytest.raises(Aborted, match="ZeroDivisionError"):
        pid_for("a", divisor=0)
    assert pid_for("a") != first


@pytest.mark.parametrize("limit", ["MOST_IDLE", "IDLE_SECONDS"])
def test_a_child_ends_when_there_is_no_room_or_no_question(pid_for, monkeypatch, limit):
    monkeypatch.setattr(lingering, limit, 0)
    pid = pid_for("a")
    assert wait_until(lambda: is_gone(pid))
