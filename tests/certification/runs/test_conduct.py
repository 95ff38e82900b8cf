import json
from contextlib import nullcontext
from dataclasses import replace
from threading import Event

import pytest
from django.core import serializers
from django.utils import timezone

from certification.certificates.models import Certificate
from certification.limits.hosts import place_of
from certification.runs import conduct as conducting
from certification.runs import leases
from certification.runs.conduct import conduct
from certification.runs.recording import abandon, record_progress
from portal import live
from registry.services.submission import request_audition
from tests.actors.providers import (
    SECRET,
    SUITE_WITH_PARAMETER,
    auditioned,
    changed,
    reading,
    submitted,
)
from tests.portal.sandbox.jobs import raising
from tests.support.servers import closed_port, endless, hanging, serve

ENVELOPE = '<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body>{}</e:Body></e:Envelope>'
FAULT = "<e:Fault><faultcode>e:Client</faultcode><faultstring>{}</faultstring></e:Fault>"
ZONES = '<zonesResponse xmlns="urn:audition:examples:postage"><zone>home</zone></zonesResponse>'


def answering(status, content):
    return lambda: serve(lambda _: (status, "text/xml", ENVELOPE.format(content)))


@pytest.fixture
def service(owner, examples):
    return submitted(owner, examples.endpoint("postage"))


@pytest.mark.parametrize(
    ("server", "cause"),
    [
        pytest.param(answering(500, FAULT.format("Go away")), "refused", id="refuses everything"),
        pytest.param(answering(200, ZONES), "zonesResponse", id="always the same bytes"),
        pytest.param(hanging, "no answer came within 1 s", id="hangs"),
        pytest.param(endless, "the answer went on past", id="streams without end"),
        pytest.param(closed_port, "connect", id="closed port"),
    ],
)
def test_a_bad_service_gets_no_certificate_and_a_page_with_the_cause(owner, client, server, cause):
    with server() as url:
        run = auditioned(submitted(owner, url))
    assert run.verdict in ("failed", "inconclusive")
    assert not Certificate.objects.exists()
    assert client.get("/api/v1/services/").json()["results"] == []
    told = [run.summary, *(d["message"] for d in run.doubts), *map(str, run.findings.all())]
    assert cause in " ".join(told)
    client.force_login(owner)
    assert cause in client.get(run.get_absolute_url()).text


def test_a_run_stores_its_coverage_with_witnesses_and_its_timings(service):
    run = auditioned(service)
    witness = run.coverage.get(kind="operation", name="quote").witness
    assert (run.verdict, witness["status"]) == ("passed", 200)
    assert {timing["operation"] for timing in run.timings} == {"zones", "quote", "arrival"}


def test_without_consent_no_operation_with_side_effects_is_called(owner, examples):
    endpoint = examples.endpoint("files")
    run = auditioned(submitted(owner, endpoint, reading("files"), side_effects=False))
    assert run.verdict == "inconclusive"
    assert not {timing["operation"] for timing in run.timings if timing["calls"]} & {"write"}


def test_a_parameter_that_the_service_echoes_is_stored_nowhere(owner):
    seen = []

    def echo(call):
        seen.append(call.body)
        return 200, "text/xml", call.body + b"\0"

    specification = reading("postage", ("own.yaml", SUITE_WITH_PARAMETER))
    with serve(echo) as url:
        run = auditioned(submitted(owner, url, specification, params={"zone": SECRET}))
    stored = serializers.serialize("json", [run, *run.findings.all(), *run.coverage.all()])
    assert any(b"canary" in body for body in seen)
    assert "•••" in json.dumps(json.loads(stored), ensure_ascii=False)
    assert "canary" not in stored
    assert r"\u0000" not in stored


def test_a_task_delivered_twice_runs_once(service, examples):
    request_audition(service)
    run = auditioned(service)
    calls = examples.calls("postage")
    conduct(run.id)
    assert (service.runs.count(), Certificate.objects.count()) == (1, 1)
    assert examples.calls("postage") == calls


def test_a_silent_workers_run_goes_to_another_and_the_first_can_no_longer_write(service):
    first = leases.claim(service.runs.get().id)
    leases.recover()
    assert leases.claim(first.id) is None

    service.runs.update(due_at=timezone.now())
    leases.recover()
    second = leases.claim(first.id)
    abandon(first, "error", "Too late.")
    assert not record_progress(first, {}, [])
    assert record_progress(second, {}, [])


def test_a_run_that_keeps_losing_its_worker_is_our_error(service):
    service.runs.update(interruptions=conducting.MOST_INTERRUPTIONS)
    assert auditioned(service).verdict == "error"


def test_a_crashed_child_is_our_error_and_blames_nobody(service, monkeypatch):
    crash = [lambda _, plan: nullcontext(replace(plan, job=raising))]
    monkeypatch.setattr(conducting, "companions", crash)
    run = auditioned(service)
    assert (run.verdict, service.status) == ("error", "pending")
    assert "fault in Audition" in run.summary


def test_a_stopping_worker_hands_its_run_back(service, monkeypatch):
    stopping, claim = Event(), leases.claim
    monkeypatch.setattr(conducting, "stopping", stopping)
    monkeypatch.setattr(leases, "claim", lambda run_id: stopping.set() or claim(run_id))
    run = auditioned(service)
    assert (run.state, run.interruptions) == ("queued", 0)


def test_runs_on_one_endpoint_take_turns(owner, examples):
    service = submitted(owner, examples.endpoint("files"), reading("files"))
    alias = service.endpoint.replace("127.0.0.1", "LOCALHOST") + "/?v=2"
    other = submitted(owner, service.endpoint, reading("files")).runs.get()
    assert place_of(alias) == other.place
    first = leases.claim(service.runs.get().id)
    assert leases.claim(other.id) is None
    abandon(first, "error", "Ended.")
    assert leases.claim(other.id)


def test_withdrawing_consent_stops_the_open_run(service):
    run = leases.claim(service.runs.get().id)
    changed(service, side_effects=False)
    assert not record_progress(run, {}, [])
    assert service.runs.get().verdict == "inconclusive"


def test_the_worker_checks_the_address_again(service, settings, examples):
    settings.ALLOWED_NETWORKS = ()
    conduct(service.runs.get().id)
    assert "--allow-network" in service.runs.get().summary
    assert examples.calls("postage") == 0


def test_a_broken_channel_layer_does_not_fail_a_run(service, monkeypatch, caplog):
    monkeypatch.setattr(live, "get_channel_layer", lambda: None)
    monkeypatch.setattr(live.transaction, "on_commit", lambda call, robust=False: robust or call())
    assert auditioned(service).verdict == "passed"
    assert "Open pages were not told" in caplog.text
