"""Every part of a production portal breaks in turn, under load. `AUDITION_DRILL_RUNS` sizes it."""

import os
from contextlib import ExitStack
from copy import deepcopy

import pytest

from tests.drills.cluster import inside
from tests.drills.faults import promises
from tests.drills.faults.drill import Drill
from tests.drills.faults.load import prepared_load
from tests.drills.faults.site import Site

RUNS = int(os.environ.get("AUDITION_DRILL_RUNS", 500))

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(scope="module")
def drilled(tmp_path_factory):
    with ExitStack() as stack:
        site = Site(tmp_path_factory.mktemp("faults"), stack)
        call = stack.enter_context(inside(site.portal))
        drill = Drill(stack.enter_context(prepared_load(site.web.url, call)), site.casualties)
        faults = [
            site.kill_all_workers_during_an_alert_and_a_job,
            site.run_two_beats,
            site.deliver_tasks_twice,
            site.kill_a_worker_and_beat,
            site.kill_the_web_server,
            site.restart_redis_empty,
            site.restart_postgresql,
            site.fill_the_disk,
            site.kill_a_sandbox,
        ]
        outcome = drill.conduct(faults, RUNS)
    return drill, outcome


@pytest.mark.parametrize("promise", promises.PROMISES)
def test_the_promise_is_kept_through_every_fault(drilled, promise):
    assert list(promise(drilled[1])) == []


def test_the_faults_struck_work_in_flight(drilled):
    drill, outcome = drilled
    assert drill.blows_that_missed(outcome) == []
    assert drill.load.accepted >= RUNS
    assert all(len(each) >= 2 for each in outcome.changes.values())


def test_a_job_outlives_its_worker(drilled):
    [job] = drilled[1].books["jobs"]
    assert (job["state"], job["failure"]) == ("finished", "")
    assert job["interruptions"] > 0


def audition_of(outcome, kind):
    return next(
        (key, run)
        for key, run in outcome.auditions.items()
        if run["service"].startswith(kind) and run["service"] in outcome.services
    )


def lose_a_run(outcome):
    del outcome.books["runs"][audition_of(outcome, "faulty")[0]]


def end_a_run_again(outcome):
    outcome.books["runs"][outcome.endings[0][0]]["ending"] = ("passed", None)


def lose_a_certificate(outcome):
    outcome.books["certificates"].pop()


def double_a_certificate(outcome):
    outcome.books["certificates"].append(outcome.books["certificates"][0])


def certify_a_faulty_service(outcome):
    key, _ = audition_of(outcome, "faulty")
    outcome.books["certificates"].append(outcome.books["certificates"][0] | {"run": key})


def lose_an_alert(outcome):
    outcome.heard["drifting-1"].popitem()


def fail_a_relay(outcome):
    audition_of(outcome, "relay")[1]["ending"] = ("failed", None)


def alert_for_nothing(outcome):
    outcome.books["alerts"].append("correct-0")


@pytest.mark.parametrize(
    ("breach", "promise"),
    [
        (lose_a_run, promises.one_verdict_each),
        (end_a_run_again, promises.one_verdict_each),
        (lose_a_certificate, promises.right_certificates),
        (double_a_certificate, promises.right_certificates),
        (certify_a_faulty_service, promises.right_certificates),
        (lose_an_alert, promises.every_alert_told),
        (fail_a_relay, promises.nobody_blamed),
        (alert_for_nothing, promises.nobody_blamed),
    ],
)
def test_a_broken_promise_would_be_noticed(drilled, breach, promise):
    breach(broken := deepcopy(drilled[1]))
    assert len(list(promise(broken))) > len(list(promise(drilled[1])))
