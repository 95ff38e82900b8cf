import json
from base64 import b64encode
from collections import Counter
from urllib.parse import parse_qsl

import pytest

from certification.engine.credentials import tokens
from certification.engine.credentials.reading import read_credentials
from certification.engine.credentials.signer import CredentialError, Signer
from certification.engine.options import Options
from portal.network.messages import Request
from portal.network.policy import LOOPBACK, AddressPolicy
from tests.certification.engine.credentials.support import OK, UNAUTHORISED, answer, guarded
from tests.support.servers import closed_port, serve

SECRET = "cl1ent/s3cret"
CALL = Request("GET", "http://127.0.0.1:1/")


class Issuer:
    def __init__(self, reads_form=False):
        self.reads_form, self.issued = reads_form, 0

    def __call__(self, call):
        form = dict(parse_qsl(call.body.decode()))
        basic = "Basic " + b64encode(b"app:cl1ent%2Fs3cret").decode()
        by_form, by_basic = (
            form.get("client_secret") == SECRET,
            call.headers["Authorization"] == basic,
        )
        is_grant = (form["grant_type"], form["scope"]) == ("client_credentials", "read write")
        if not (is_grant and (by_form if self.reads_form else by_basic)):
            return 401, "application/json", '{"error": "invalid_client"}'
        self.issued += 1
        answer = {"access_token": f"fetched-token-{self.issued}", "expires_in": "3600"}
        return 200, "application/json", json.dumps(answer)


def grant(url):
    client = {"client_id": "app", "client_secret": SECRET}
    return {"oauth2": {"token_url": f"{url}/token", "scope": "read write", **client}}


def signer_of(url, token_policy=None):
    credentials = read_credentials(grant(url), token_policy=token_policy)
    return Signer(Options(endpoint=CALL.url, policy=LOOPBACK, credentials=credentials))


@pytest.mark.parametrize("reads_form", [False, True])
def test_one_token_serves_a_whole_run_and_is_masked(run, reads_form):
    def service(call):
        token = call.headers["Authorization"]
        return (
            (*answer(call), {"X-Seen": token})
            if token == "Bearer fetched-token-1"
            else UNAUTHORISED
        )

    with serve(issuer := Issuer(reads_form)) as issuer_url, serve(service) as url:
        outcome = run(url, grant(issuer_url))
    assert (outcome.status, issuer.issued) == (0, 1)
    assert "fetched-token" not in outcome.told
    assert "X-Seen" in outcome.told


def test_a_token_is_renewed_before_it_expires(monkeypatch):
    with serve(Issuer()) as url:
        signer, sent = signer_of(url), []
        for now in (0, 3500, 3570):
            monkeypatch.setattr(tokens, "monotonic", lambda now=now: now)
            sent += signer.sign(CALL).headers
    assert [each[-1] for each in sent] == ["1", "1", "2"]


def test_a_revoked_token_is_replaced_and_the_run_passes(run):
    uses = Counter()

    def admits(call):
        uses[token := call.headers["Authorization"]] += 1
        return token != "Bearer fetched-token-1" or uses[token] < 2

    with serve(issuer := Issuer()) as issuer_url, serve(guarded(admits)) as url:
        assert (run(url, grant(issuer_url)).status, issuer.issued) == (0, 2)


def test_a_replacement_that_worked_is_replaced_in_its_turn():
    with serve(issuer := Issuer()) as url:
        signer = signer_of(url)
        for _ in range(3):
            for _ in range(20):
                signer.sign(CALL)
            signer.rejected()
    assert issuer.issued == 3


def test_a_service_that_rejects_every_token_gets_only_one_more(run):
    with serve(issuer := Issuer()) as issuer_url, serve(lambda _call: UNAUTHORISED) as url:
        outcome = run(url, grant(issuer_url))
    assert (outcome.status, outcome.report["findings"], issuer.issued) == (3, [], 2)


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (400, f'{{"error": "bad", "error_description": "not {SECRET}"}}', "400: bad: not •••"),
        (200, "<html>", "no usable 'access_token'"),
        (200, "[1]", "no usable 'access_token'"),
        (200, '{"access_token": "a\\r\\nb"}', "no usable 'access_token'"),
    ],
)
def test_no_token_is_inconclusive_with_the_cause(run, status, body, cause):
    with serve(lambda _call: (status, "", body)) as issuer_url, serve(lambda _call: OK) as url:
        outcome = run(url, grant(issuer_url))
    assert (outcome.status, outcome.report["findings"], outcome.report["calls"]) == (3, [], 0)
    assert cause in outcome.told


def test_an_issuer_that_is_down_is_named():
    with closed_port() as url, pytest.raises(CredentialError, match=f"from {url}/token"):
        signer_of(url).sign(CALL)


def test_the_token_url_is_under_its_policy():
    with serve(issuer := Issuer()) as url, pytest.raises(CredentialError, match="not admitted"):
        signer_of(url, AddressPolicy(public=False)).sign(CALL)
    assert issuer.issued == 0
