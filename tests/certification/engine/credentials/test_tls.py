from ssl import TLSVersion

import pytest

from tests.certification.engine.credentials.support import OK, Holder, guarded, serve_mutual_tls
from tests.certification.engine.credentials.test_tokens import Issuer, grant
from tests.support.servers import serve


def test_a_client_certificate_and_a_private_authority_combine_with_a_token(
    run, authority, tmp_path
):
    client = Holder("client", authority)
    (tmp_path / "client.pem").write_text(client.certificate + client.locked_key(b"sesame"))
    identity = {"certificate": "client.pem", "passphrase": "sesame"}
    service = guarded(lambda call: call.headers["Authorization"] == "Bearer fetched-token-1")
    with (
        serve_mutual_tls(Issuer(), authority, tmp_path) as issuer_url,
        serve_mutual_tls(service, authority, tmp_path) as url,
    ):
        tls = {"client_certificate": identity, "ca": authority.certificate}
        assert run(url, tls | grant(issuer_url)).status == 0


@pytest.mark.parametrize("version", [TLSVersion.TLSv1_2, TLSVersion.TLSv1_3])
@pytest.mark.parametrize("has_foreign_certificate", [False, True])
def test_a_refused_handshake_is_inconclusive(
    run, authority, tmp_path, version, has_foreign_certificate
):
    credentials = {"ca": authority.certificate}
    if has_foreign_certificate:
        credentials["client_certificate"] = Holder("client", Holder("stranger")).identity
    with serve_mutual_tls(lambda _call: OK, authority, tmp_path, version) as url:
        outcome = run(url, credentials)
    assert (outcome.status, outcome.report["findings"]) == (3, [])
    assert "client certificate" in outcome.report["summary"]


def test_a_private_authority_is_not_trusted_unless_given(run, authority, tmp_path):
    with serve_mutual_tls(lambda _call: OK, authority, tmp_path) as url:
        outcome = run(url, {"client_certificate": Holder("client", authority).identity})
    assert (outcome.status, outcome.report["findings"]) == (3, [])
    assert "certificate" in outcome.report["summary"]


def test_a_gateways_page_about_certificates_is_no_fault_of_the_service(run):
    page = "<html>\r\n<head><title>400 No required SSL certificate was sent</title></head></html>"
    with serve(lambda _call: (400, "text/html", page)) as url:
        outcome = run(url, None)
    assert (outcome.status, outcome.report["findings"]) == (3, [])
    assert "No required SSL certificate" in outcome.report["summary"]
