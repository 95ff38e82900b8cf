"""A part of the portal fails under a run."""

import errno
import socket
from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta

import pytest
import redis
from django.utils import timezone

from certification.contracts import scheduler
from certification.facets.matrix import compare_new_release
from certification.runs import conduct as conducting
from certification.runs import leases
from certification.runs.conduct import conduct
from certification.runs.queue import enqueue
from portal.network.pacing.desk import AWAY, Desk
from portal.network.pacing.store import MemoryStore
from portal.network.pacing.terms import Ask, Limit
from portal.outages import NotYet
from tests.actors.contractors import offered, proposed
from tests.actors.providers import reading, submitted
from tests.portal.sandbox.jobs import dying

NOWHERE = "http://localhost:9/"


def failing_with(error):
    def companion(_run, _plan):
        raise error

    return companion


def conducted_beside(companion, owner, monkeypatch):
    monkeypatch.setattr(conducting, "companions", [companion])
    run = submitted(owner, NOWHERE).runs.get()
    conduct(run.id)
    run.refresh_from_db()
    return run


@pytest.mark.parametrize(
    "companion",
    [
        failing_with(OSError(errno.ENOSPC, "No space left on device")),
        failing_with(redis.ConnectionError()),
        lambda _, plan: nullcontext(replace(plan, job=dying)),
    ],
    ids=["full disk", "no Redis", "killed sandbox"],
)
def test_a_run_starts_again_after_a_pause(owner, monkeypatch, companion):
    run = conducted_beside(companion, owner, monkeypatch)
    assert (run.state, run.interruptions, run.waits_for) == ("queued", 1, "the portal to recover")


def test_a_run_that_could_not_begin_loses_no_attempt(owner, monkeypatch):
    run = conducted_beside(failing_with(NotYet("a web server")), owner, monkeypatch)
    assert (run.state, run.interruptions, run.waits_for) == ("queued", 0, "a web server")


def test_a_mistake_in_the_code_is_not_tried_again(owner, monkeypatch):
    assert (
        conducted_beside(failing_with(FileNotFoundError()), owner, monkeypatch).verdict == "error"
    )


def test_no_call_is_granted_once_the_lease_is_overdue():
    desk = Desk(MemoryStore(), [Limit("own", "the", None)])
    assert desk.answer(Ask(calls=1, seats=1, reserve=1)).wait is None
    desk.serves_until = 0
    assert desk.answer(Ask(calls=1, seats=1, reserve=1)).wait == AWAY


def test_scheduled_runs_are_queued_without_a_look_at_the_name(owner, outsider, monkeypatch):
    service = offered(owner, NOWHERE)
    proposed(service, outsider)
    service.monitors.update(due_at=timezone.now() - timedelta(seconds=1))
    service.suites.update(release="earlier")
    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: asked.append(host) or [])
    scheduler.run_pass()
    compare_new_release(service)
    assert (service.runs.count(), asked) == (2, [])


def test_the_worker_finds_where_a_scheduled_run_is_and_lets_it_wait_its_turn(owner):
    there = submitted(owner, "http://127.0.0.1:9/", reading("files")).runs.get()
    leases.claim(there.id)
    service = submitted(owner, NOWHERE)
    service.runs.all().delete()
    run = enqueue(service, "audition", scheduled=True)
    assert run.place != there.place
    conduct(run.id)
    run.refresh_from_db()
    assert (run.state, run.place) == ("queued", there.place)
