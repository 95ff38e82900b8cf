"""Each part that calls out, against each kind of misbehaving service."""

import pytest

from certification.alerts import destinations, outbox
from certification.alerts.models import Delivery
from certification.engine.bindings.serving import Incoming
from certification.engine.credentials.model import CredentialError
from certification.engine.options import Options
from certification.engine.recording.relay import relay
from portal.accounts import proofs
from portal.cli.main import main
from portal.network import client
from portal.network.policy import LOOPBACK
from registry.descriptions.files import fetching
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification
from tests.actors.providers import files, owner  # noqa: F401
from tests.certification.engine.credentials.test_tokens import CALL, signer_of
from tests.certification.engine.processes.making import LOAN
from tests.certification.engine.test_endless_work import interface
from tests.support.auditions import report_of
from tests.support.hostile import MISBEHAVIOURS, answering
from tests.support.servers import serve

SECONDS = 0.2


@pytest.fixture(params=MISBEHAVIOURS)
def url(request, monkeypatch):
    """No caller waits long, whatever time it allows itself."""
    start = client.Line.__init__
    monkeypatch.setattr(
        client.Line, "__init__", lambda line, policy, _, *more: start(line, policy, SECONDS, *more)
    )
    with MISBEHAVIOURS[request.param]() as url:
        yield url


@pytest.mark.parametrize("given", [dict(files()), interface()], ids=["SOAP", "REST"])
def test_an_audition_ends_with_a_reason_and_no_pass(url, given):
    report = report_of(given, url, max_calls=3, strategies=("operations",))
    assert report.verdict in ("failed", "inconclusive")
    assert 0 < len(report.summary) < 1_000


def test_an_import_is_refused_with_its_address(url):
    with pytest.raises(SpecificationError, match=url):
        read_specification(fetching.bundle_from_url(url, LOOPBACK))


def test_no_token_is_taken_from_it(url):
    with pytest.raises(CredentialError, match="No token could be had"):
        signer_of(url).sign(CALL)


def test_it_proves_no_control(url):
    assert proofs.miss_in_file(url, "token", LOOPBACK).startswith(url)


def test_a_webhook_to_it_is_settled(url, owner):  # noqa: F811
    destinations.add(owner, "webhook", url)
    outbox.deliver_due()
    assert Delivery.objects.get().state != Delivery.State.QUEUED


def test_a_relay_passes_on_a_whole_answer_or_a_gateways_error(url):
    options = Options(endpoint=url, policy=LOOPBACK)
    reply, passage = relay(options, Incoming("POST", "/", {}, b"<a/>"), "http://127.0.0.1/relay")
    assert reply.status in ((200, 307) if passage else (502, 504))


def test_a_process_with_it_as_a_partner_does_not_crash(url, capsys):
    status = main(["process", "test", str(LOAN), "--partner", f"treasury={url}"])
    assert status in (0, 1, 3), capsys.readouterr().err


def test_the_command_line_does_not_take_it_for_a_portal(url, capsys, monkeypatch):
    monkeypatch.setenv("AUDITION_TOKEN", "aud_none")
    status = main(["submit", str(LOAN.parent / "postage"), "--portal", url, "--endpoint", url])
    told = capsys.readouterr().err
    assert (status in (2, 3), "Traceback" in told, url in told) == (True, False, True), told


def test_a_redirect_takes_no_call_elsewhere_but_an_imports():
    calls = []
    with (
        serve(lambda call: calls.append(call) or (200, "text/plain", "token")) as elsewhere,
        answering(None, "", 307, {"Location": elsewhere}) as url,
    ):
        assert report_of(interface(), url, max_calls=3).verdict == "inconclusive"
        assert proofs.miss_in_file(url, "token", LOOPBACK)
        relay(Options(endpoint=url, policy=LOOPBACK), Incoming("GET", "/", {}, b""), url)
        with pytest.raises(CredentialError):
            signer_of(url).sign(CALL)
    assert calls == []
