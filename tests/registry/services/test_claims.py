import pytest
from django.core.exceptions import ValidationError

from portal.network import policy
from registry.services import claims
from registry.services.control import proof_for
from registry.services.details import Details
from registry.services.listing import listed
from registry.services.submission import prove_and_audition, request_audition, submit
from registry.standards.publishing import Terms, set_terms
from tests.actors.providers import (
    SECRET,
    auditioned,
    body,
    certified,
    changed,
    claimed,
    drafted,
    provider,
    published,
    reading,
    submitted,
)
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("short_auditions")


def test_the_same_files_under_the_same_name_are_still_self_supplied(owner, examples):
    version, endpoint = published(body()), examples.endpoint("postage")
    service = submitted(owner, endpoint, name=version.standard.name)
    assert service.specification.digest == version.specification.digest
    assert auditioned(service).certificate.version is None
    with pytest.raises(ValidationError, match="claims no body's"):
        claims.request_certification(service, owner)
    with pytest.raises(ValidationError, match="not yours"):
        submitted(owner, endpoint, version.specification)


def test_a_provider_claims_no_draft_and_changes_no_file_of_a_body(owner, examples):
    version, endpoint = published(guild := body()), examples.endpoint("postage")
    with pytest.raises(ValidationError, match="is a draft"):
        claimed(owner, drafted(guild, number="2"), endpoint)
    with pytest.raises(ValidationError, match="no profile 'Gold'"):
        claimed(owner, version, endpoint, profile="Gold")
    with pytest.raises(ValidationError, match="only the body can change"):
        changed(claimed(owner, version, endpoint), reading("library"))


def test_practice_lists_nothing_and_a_move_to_the_same_files_is_a_new_claim(owner, examples):
    version = published(guild := body())
    service = claimed(owner, version, examples.endpoint("postage"))
    practice = auditioned(service)
    assert (practice.purpose, practice.verdict, practice.user) == ("practice", "passed", owner)
    assert not listed().exists()
    certified(service, owner)
    assert changed(service, published(guild, number="1.1")).status == "pending"
    assert service.certificates.get().status == "revoked"


def test_a_review_needs_an_accepted_certifier_other_than_the_provider(owner, examples):
    version, labs = published(guild := body()), [provider("Lab"), provider("Works"), owner]
    for each in labs:
        each.organisations.update(is_certifier=True)
    lab, works, own = (each.organisations.get() for each in labs)
    terms = Terms(name=version.standard.name, needs_review=True, certifiers=[lab, works, own])
    set_terms(guild, version.standard, terms)
    service = claimed(owner, version, examples.endpoint("postage"))
    for chosen, told in [
        (None, "Choose Lab or Works"),
        (own, "its own"),
        (guild.organisation, "not"),
    ]:
        with pytest.raises(ValidationError, match=told):
            claims.request_certification(service, owner, chosen)
    claims.request_certification(service, owner, works)
    assert list(service.runs.get(purpose="certification").readers.all()) == [works]


def test_certification_waits_for_the_proof_of_control(owner, settings, monkeypatch):
    settings.ALLOWED_NETWORKS = ()
    monkeypatch.setattr(policy, "_is_public", lambda address: address.is_loopback)
    with serve(lambda request: (200, {}, token.encode())) as url:
        details = Details(endpoint=url, side_effects=True)
        asked = owner.organisation, details, published(body()), owner
        service, other = (submit(*asked, certify=True) for _ in range(2))
        assert not service.runs.exists()
        token = proof_for(service).token
        prove_and_audition(service, owner)
    assert service.runs.get().purpose == other.runs.get().purpose == "certification"
    request_audition(service, owner)
    assert service.runs.latest("number").purpose == "practice"


def test_a_retired_service_keeps_its_evidence_and_nothing_else(owner, examples):
    service = submitted(owner, examples.endpoint("postage"), credentials={"bearer": SECRET})
    passed = auditioned(service)
    request_audition(service)
    claims.retire(service, owner)

    service.refresh_from_db()
    assert (service.status, service.credentials, listed().count()) == ("retired", {}, 0)
    assert service.certificates.get().status == "revoked"
    assert [each.verdict for each in service.runs.order_by("number")] == ["passed", "inconclusive"]
    assert passed.coverage.exists()
    for rule in (request_audition, changed):
        with pytest.raises(ValidationError, match="is retired"):
            rule(service)
