"""Runs that wait for a limit, or for each other."""

from datetime import timedelta

import pytest
from django.utils import timezone

from certification.limits.metering import store
from certification.limits.models import Defaults, Usage
from certification.limits.setting import limit_service
from certification.runs import fairness, leases
from certification.runs.conduct import conduct
from certification.runs.models import Checkpoint, Run
from certification.runs.queue import enqueue
from certification.runs.recording import abandon, cancel, record_progress
from tests.actors.providers import reading, submitted
from tests.certification.runs.test_purposes import ask_for, ping, served  # noqa: F401


def conducted(run):
    conduct(run.id)
    return Run.objects.get(id=run.id)


def queued(user, port, **fields):
    service = submitted(user, f"http://127.0.0.1:{port}", reading("files"))
    service.runs.update(user=user, **fields)
    return service.runs.get()


def test_a_run_past_its_quota_gives_its_worker_back_and_resumes_after_a_restart(owner, examples):
    service = submitted(owner, examples.endpoint("postage"))
    limit_service(owner, service, {"service_daily": 200})
    run = conducted(service.runs.get())
    first_day = examples.calls("postage")
    assert (run.state, run.calls, Usage.objects.get().calls) == ("queued", first_day, first_day)
    assert run.waits_for == "the provider's quota of 200 calls a day to renew"
    assert 100 < first_day <= 200
    assert leases.claim_next(scheduled=False) is None

    store.cache_clear()
    assert (conducted(run).state, examples.calls("postage")) == ("queued", first_day)

    limit_service(owner, service, {"service_daily": None})
    assert fairness.fairest(scheduled=False) == run
    run = conducted(run)
    assert (run.verdict, run.calls) == ("passed", examples.calls("postage"))
    assert not Checkpoint.objects.exists()


def test_in_quiet_hours_nothing_is_sent(owner, examples):
    service, now = submitted(owner, examples.endpoint("postage")), timezone.now()
    begins, ends = now - timedelta(hours=1), now + timedelta(hours=2)
    limit_service(owner, service, {"quiet_from": begins.time(), "quiet_until": ends.time()})
    run = conducted(service.runs.get())
    assert (run.state, examples.calls("postage")) == ("queued", 0)
    assert abs(run.waits_until - ends) < timedelta(seconds=5)


def test_a_job_that_cannot_pause_and_never_fits_ends_inconclusive(ping, served, owner):  # noqa: F811
    service, calls = served
    limit_service(owner, service, {"service_daily": 2})
    run = ask_for(service, owner, 3)
    Run.objects.update(restarts=2)
    run = conducted(run)
    assert (run.verdict, len(calls)) == ("inconclusive", 2)
    assert "quota of 2 calls a day" in run.summary


def test_anothers_single_run_goes_before_a_long_queue(owner, outsider):
    many = [queued(owner, port) for port in range(1, 6)]
    assert leases.claim_next(scheduled=False) == many[0]
    single = queued(outsider, 9)
    abandon(Run.objects.get(id=many[0].id), "error", "Ended.")
    assert [leases.claim_next(scheduled=False) for _ in range(2)] == [single, many[1]]


def test_a_user_has_only_so_many_runs_at_once(owner):
    Defaults.objects.create(runs_at_once=2)
    runs = [queued(owner, port) for port in range(1, 4)]
    assert [leases.claim_next(scheduled=False) for _ in runs] == [*runs[:2], None]


def test_scheduled_work_has_its_own_queue_and_makes_way_on_an_endpoint(owner):
    scheduled = queued(owner, 1, scheduled=True)
    assert leases.claim_next(scheduled=False) is None
    running = leases.claim_next(scheduled=True)
    assert (running, fairness.is_in_the_way(running)) == (scheduled, False)
    queued(owner, 1, due_at=timezone.now() - 2 * fairness.PATIENCE)
    assert fairness.is_in_the_way(running)
    leases.hand_back(running)
    assert leases.claim_next(scheduled=True) is None


def test_readers_share_an_endpoint_until_a_writer_is_next(owner):
    runs = [queued(owner, 1, only_reads=each) for each in (True, True, False, True)]
    assert [leases.claim_next(scheduled=False) for _ in range(3)] == [*runs[:2], None]


@pytest.mark.parametrize("is_running", [False, True])
def test_a_cancelled_run_ends_at_once_and_its_worker_can_write_no_more(owner, is_running):
    run = queued(owner, 1)
    held = leases.claim(run.id) if is_running else run
    cancel(run, owner)
    run.refresh_from_db()
    assert (run.verdict, run.cancelled) == ("inconclusive", True)
    assert not record_progress(held, {}, [])
    assert enqueue(run.service, run.purpose) != run
