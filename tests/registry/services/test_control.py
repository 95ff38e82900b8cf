from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from portal.network import policy
from registry.services.addresses import check_endpoint
from registry.services.control import PROOF_PATH, Unproved, clearance, proof_for
from registry.services.submission import prove_and_audition, request_audition
from tests.actors.providers import changed, submitted
from tests.support.servers import serve


@pytest.fixture
def public(owner, settings, monkeypatch):
    """Makes loopback stand in for the internet, where proof is needed."""
    settings.ALLOWED_NETWORKS = ()
    monkeypatch.setattr(policy, "_is_public", lambda address: address.is_loopback)


def test_a_private_address_is_refused_with_both_remedies(examples):
    with pytest.raises(ValidationError, match=r"--allow-network[^`]*'audition run'"):
        check_endpoint(examples.endpoint("postage"))


def test_the_demo_admits_only_its_own_socket(settings, examples):
    settings.DEMO_PORT = examples.port
    assert check_endpoint(examples.endpoint("postage")) == [("127.0.0.1", examples.port)]
    with serve(None) as other, pytest.raises(ValidationError, match="only its own"):
        check_endpoint(other)


def test_a_waived_endpoint_is_confined_to_the_allowed_range(owner, settings, examples):
    confined = policy.AddressPolicy(public=False, networks=settings.ALLOWED_NETWORKS)
    assert clearance(submitted(owner, examples.endpoint("postage"))) == confined


def test_nothing_is_queued_until_the_token_is_served(owner, public, examples):
    service = submitted(owner, examples.endpoint("postage"))
    with pytest.raises(Unproved):
        request_audition(service)
    with pytest.raises(ValidationError, match="status 404"):
        prove_and_audition(service)
    assert not service.runs.exists()

    examples.serve_file(PROOF_PATH, f"\ufeff{proof_for(service).token} \r\nanother\r\n")
    prove_and_audition(service)
    assert service.runs.get().state == "queued"


def test_the_services_page_leads_its_provider_through_the_proof(owner, public, examples, client):
    service = submitted(owner, examples.endpoint("postage"))
    address, token = service.get_absolute_url(), proof_for(service).token
    client.force_login(owner)
    page = client.post(f"{address}prove/", follow=True).text
    assert all(words in page for words in (token, PROOF_PATH, "answered with status 404"))
    examples.serve_file(PROOF_PATH, token)
    assert client.post(f"{address}prove/").url == service.runs.get().get_absolute_url()


def test_a_txt_record_proves_control(owner, public, examples, txt_records):
    service = submitted(owner, examples.endpoint("postage").replace("127.0.0.1", "localhost"))
    txt_records["_audition.localhost."] = "something else"
    with pytest.raises(ValidationError, match=r"No TXT record at _audition\.localhost holds"):
        prove_and_audition(service)
    txt_records["_audition.localhost."] = proof_for(service).token
    prove_and_audition(service)
    assert service.runs.exists()


def test_an_echo_proves_nothing(owner, public):
    with serve(lambda call: (200, "text/plain", f"{call.path}\n{call.headers}")) as url:
        service = submitted(owner, url)
        with pytest.raises(ValidationError, match="does not hold the token"):
            prove_and_audition(service)


def test_a_redirect_to_the_token_proves_nothing(owner, public, examples):
    elsewhere = f"http://127.0.0.1:{examples.port}{PROOF_PATH}"
    with serve(lambda _: (302, "", "", {"Location": elsewhere})) as url:
        service = submitted(owner, url)
        examples.serve_file(PROOF_PATH, proof_for(service).token)
        with pytest.raises(ValidationError, match="status 302"):
            prove_and_audition(service)


def test_a_proof_serves_one_provider_at_one_origin_for_a_time(owner, outsider, public, examples):
    service = submitted(owner, examples.endpoint("postage"))
    examples.serve_file(PROOF_PATH, proof_for(service).token)
    prove_and_audition(service)
    assert submitted(owner, examples.endpoint("files")).runs.exists()
    with pytest.raises(ValidationError, match="does not hold the token"):
        prove_and_audition(submitted(outsider, service.endpoint))
    with serve(None) as other, pytest.raises(Unproved):
        request_audition(changed(service, endpoint=other))
    owner.organisation.proofs.update(proved_at=timezone.now() - timedelta(days=31))
    with pytest.raises(Unproved):
        clearance(service)
