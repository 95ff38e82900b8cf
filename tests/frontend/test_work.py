"""The operator's view of the portal's work: the page, the API, the probes and the metrics."""

from datetime import timedelta

import pytest
from django.utils import timezone

from certification.certificates.signing import signing_key
from certification.jobs.models import Job
from certification.runs import leases
from certification.runs.models import Run
from certification.supervision.models import Presence
from certification.supervision.overview import overview
from portal.accounts import audit
from tests.actors.members import an_operator, api_of
from tests.actors.providers import submitted
from tests.frontend.browsing import words

API = "/api/v1/operator"
COUNTED = "# TYPE audition_calls_total counter\naudition_calls_total {}\n"


def ago(**span):
    return timezone.now() - timedelta(**span)


def process(name, role, **changes):
    usual = {"version": "1", "started_at": ago(hours=1), "seen_at": ago(), "worked_at": ago()}
    return Presence.objects.create(name=name, role=role, **usual | changes)


@pytest.fixture
def operator(db, client):
    client.force_login(operator := an_operator())
    return operator


@pytest.fixture
def run(owner):
    return submitted(owner, "http://127.0.0.1:1/").runs.get()


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"seen_at": ago(minutes=2)}, "No worker is running"),
        ({"complaint": "It cannot reach Redis."}, "cannot reach Redis"),
        ({"worked_at": ago(minutes=2)}, "No task has finished"),
        ({"version": "2"}, "different versions"),
    ],
)
def test_each_trouble_is_named(db, changes, told):
    process("a", "worker")
    assert ["Beat is not running" in each for each in overview().troubles] == [True]
    process("b", "beat")
    assert overview().troubles == []
    Presence.objects.filter(name="a").update(**changes)
    assert [told in each for each in overview().troubles] == [True]


def test_a_run_whose_worker_is_silent_is_shown_and_swept(operator, client, run):
    leases.claim(run.id)
    assert "seems stuck" not in words(client.get("/operator/work/"))
    Run.objects.update(due_at=ago(seconds=1))
    assert "Its worker has gone silent" in words(client.get("/operator/work/"))
    assert "Some runs seem stuck" in words(client.get("/"))
    assert "seems stuck" not in words(client.post("/operator/work/sweep/", follow=True))
    assert Run.objects.get().state == "queued"


def test_a_run_that_a_limit_puts_off_is_neither_waiting_nor_stuck(operator, run):
    def seen(due_at):
        Run.objects.update(due_at=due_at, created_at=ago(days=1))
        now = api_of(operator).get(f"{API}/work/overview/").json()
        watched = now["queues"][0]
        return (
            watched["waiting"],
            watched["put_off"],
            watched["longest_wait"] // 600,
            now["stuck_runs"],
        )

    assert seen(ago(hours=-1)) == (0, 1, 0, 0)
    assert seen(ago(minutes=11)) == (1, 0, 1, 1)


def test_a_restart_takes_the_run_from_its_worker(operator, run):
    api, restart = api_of(operator), f"{API}/runs/{run.id}/restart/"
    assert "not running" in api.post(restart).text
    taken = leases.claim(run.id)
    assert api.post(restart).status_code == 204
    assert not leases.renew(taken)
    assert Run.objects.get().state == "queued"
    assert audit.log_of(run.organisation).first().action == "run.restarted"


def test_cancelling_blames_no_one_and_is_in_the_organisations_log(operator, client, run):
    job = Job.objects.create(kind="mocks.Trial", organisation=run.organisation)
    assert "Trial Queued" in words(client.get("/operator/work/"))
    client.post(f"/operator/work/runs/{run.id}/cancel/")
    api_of(operator).post(f"{API}/jobs/{job.id}/cancel/")
    assert (Run.objects.get().verdict, Job.objects.get().cancelled) == ("inconclusive", True)
    actions = [each.action for each in audit.log_of(run.organisation).filter(actor=operator.email)]
    assert actions == ["job.cancelled", "run.cancelled"]


def test_probes_answer_by_plain_http_under_any_host_name(db, client, settings):
    settings.SECURE_SSL_REDIRECT = True

    def statuses():
        return [client.get(e, HTTP_HOST="10.0.0.7").status_code for e in ("/livez", "/healthz")]

    assert statuses() == [200, 503]
    signing_key()
    assert statuses() == [200, 200]


def test_metrics_need_their_token_and_hold_nothing_of_a_users(operator, client, settings, run):
    assert client.get("/metrics", HTTP_AUTHORIZATION="Bearer ").status_code == 404
    settings.METRICS_TOKEN = "right"
    for shown in ("", "Bearer wrong", "Bearer rïght"):
        assert client.get("/metrics", HTTP_AUTHORIZATION=shown).status_code == 401
    process("a", "worker", metrics=COUNTED.format(3))
    process("b", "worker", metrics=COUNTED.format(4))
    process("c", "worker", metrics=COUNTED.format(5), seen_at=ago(minutes=2))
    text = client.get("/metrics", HTTP_AUTHORIZATION="Bearer right").text
    assert [line for line in text.splitlines() if line.startswith("audition_calls")] == [
        'audition_calls_total{process="a",role="worker"} 3.0',
        'audition_calls_total{process="b",role="worker"} 4.0',
    ]
    assert 'audition_processes{role="worker"} 2.0' in text
    assert 'audition_queue_length{queue="watched",state="waiting"} 1.0' in text
    assert "Acme" not in text
