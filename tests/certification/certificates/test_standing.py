import hashlib
from datetime import timedelta

import jwt
import pytest
from django.utils import timezone

from certification.certificates import oversight
from certification.certificates.models import SigningKey
from certification.certificates.signing import signing_key
from certification.certificates.terms import expire_due, remind_due
from portal.accounts.models import Mail
from portal.accounts.sealing import WrongKey
from tests.actors.members import an_operator, api_of
from tests.actors.providers import auditioned, changed, reading

pytestmark = pytest.mark.usefixtures("short_auditions")


def statuses(client):
    """Of what the public sees: the certificates, newest first, and the listed services."""
    paths = ("/api/v1/certificates/", "/api/v1/services/")
    return [[each["status"] for each in client.get(path).json()["results"]] for path in paths]


def test_a_certificate_verifies_after_a_rotation_and_binds_its_evidence(service, owner, client):
    [certificate] = client.get("/api/v1/certificates/").json()["results"]
    new = api_of(an_operator(), ["operator"]).post("/api/v1/keys/").json()["kid"]
    keys = {each["kid"]: each for each in client.get("/.well-known/jwks.json").json()["keys"]}
    key = keys.pop(jwt.get_unverified_header(certificate["jws"])["kid"])
    claims = jwt.decode(certificate["jws"], jwt.PyJWK(key), ["ES256"])
    client.force_login(owner)
    evidence = client.get(f"/api/v1/certificates/{certificate['id']}/evidence/").content

    assert list(keys) == [new] == [signing_key().kid]
    assert SigningKey.objects.get(kid=key["kid"]).sealed_private == ""
    assert "d" not in key
    assert claims == certificate["claims"]
    assert claims["evidence_sha256"] == hashlib.sha256(evidence).hexdigest()
    assert claims["specification"]["sha256"] == reading().digest
    assert (claims["provider"]["name"], claims["release"]) == ("Acme", "2.1")
    assert (claims["endpoint"], claims["basis"]) == (service.endpoint, "suite")
    operations = {"kind": "operation", "covered": 3, "total": 3, "infeasible": 0}
    assert operations in claims["checked"]["coverage"]


def test_a_failure_suspends_and_a_later_pass_lists_again(service, examples, client):
    examples.switch("postage", "postage-overcharges")
    auditioned(service)
    assert (service.status, statuses(client)) == ("suspended", [["suspended"], []])
    page = client.get(service.certificates.get().get_absolute_url()).text
    assert "This certificate is suspended" in page

    examples.switch("postage", "postage")
    auditioned(service)
    auditioned(service)
    assert statuses(client) == [["valid", "superseded", "superseded"], ["listed"]]


def test_an_inconclusive_run_leaves_the_listing(service, examples, client):
    examples.__exit__()
    assert auditioned(service).verdict == "inconclusive"
    assert statuses(client) == [["valid"], ["listed"]]


def test_only_a_change_to_what_was_certified_revokes(service, examples, client):
    changed(service, description="Now with a description.")
    assert statuses(client) == [["valid"], ["listed"]]
    changed(service, endpoint=examples.endpoint("postage-overcharges"))
    assert statuses(client) == [["revoked"], []]


def test_a_persons_suspension_outlasts_a_pass_and_shows_on_the_badge(service, certificate, client):
    operator, badge = an_operator(), f"/services/{service.id}/badge.svg"
    assert ">self-supplied specification<" in client.get(badge).text
    oversight.suspend(certificate, operator, "Under inquiry.")
    assert "until the portal's operator lifts" in auditioned(service).notes[-1]
    assert statuses(client) == [["suspended"], []]
    assert ">suspended<" in client.get(badge).text

    oversight.reinstate(certificate, operator, "Cleared.")
    assert statuses(client) == [["valid"], ["listed"]]
    oversight.revoke(certificate, operator, "Fraud.")
    oversight.reinstate(certificate, operator, "It may try again.")
    assert statuses(client) == [["revoked"], []]
    assert ">revoked<" in client.get(badge).text


def test_reminders_come_once_each_and_expiry_ends_the_listing(service, client):
    now, reminders = timezone.now(), Mail.objects.filter(subject__startswith="Certificate expires")
    for days_left, reminded_days_ago, sent in ((40, 0, 0), (29, 0, 1), (20, 9, 1), (6, 23, 2)):
        last = now - timedelta(days=reminded_days_ago) if reminded_days_ago else None
        service.certificates.update(expires_at=now + timedelta(days=days_left), reminded_at=last)
        remind_due()
        remind_due()
        assert reminders.count() == sent
    expire_due()
    assert statuses(client) == [["valid"], ["listed"]]
    service.certificates.update(expires_at=timezone.now())
    assert statuses(client)[0] == ["expired"]
    expire_due()
    assert statuses(client) == [["expired"], []]


def test_the_signing_key_is_made_once_and_is_useless_without_the_secret_key(db, settings):
    key = signing_key()
    assert signing_key().kid == key.kid
    assert key.as_dict(private=True)["d"] not in str(SigningKey.objects.values().get())
    settings.SECRET_KEY = "another"
    with pytest.raises(WrongKey, match="AUDITION_SECRET_KEY"):
        signing_key()
