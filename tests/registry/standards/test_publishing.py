import pytest
from django.core.exceptions import ValidationError

from portal.accounts import capacities, organisations
from portal.accounts.models import AuditEntry, Mail
from portal.network.policy import LOOPBACK
from registry.services.claims import request_certification
from registry.services.submission import request_audition
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from registry.standards import publishing
from tests.actors.members import an_operator
from tests.actors.providers import (
    body,
    certified,
    changed,
    claimed,
    drafted,
    files,
    published,
    reading,
)

pytestmark = pytest.mark.usefixtures("short_auditions")

UNBOUND = ("odd.puml", b"@startuml\n[*] --> ready\nready --> ready : dance\n@enduml\n")
ONE_WAY = (
    "counter.yaml",
    b"""\
protocol: Counter
initial: shut
transitions:
  - {from: shut, to: open, call: zones, requirement: A}
  - {from: open, to: shut, call: arrival, requirement: B}
""",
)
PROFILES = b"""\
version: "1.0"
requirements: [{id: A, text: It opens.}, {id: B, text: It shuts.}]
profiles: [{name: Half, requirements: [A]}, {name: Full, requirements: [A, B]}]
"""


def test_a_published_version_never_changes(owner):
    version = published(guild := body())
    for change in (publishing.redraft, publishing.revise):
        with pytest.raises(ValidationError, match="never changes"):
            change(version, reading("library"))
    with pytest.raises(ValidationError, match="never changes"):
        publishing.discard(version)
    with pytest.raises(ValidationError, match="stays on record"):
        publishing.abandon(guild, version.standard)
    with pytest.raises(ValidationError, match="under this name"):
        publishing.set_terms(guild, version.standard, publishing.Terms(name="Other"))
    with pytest.raises(ValidationError, match=r"has a version 1\.0 already"):
        drafted(guild)
    assert version.specification.digest in AuditEntry.objects.get(action="version.published").text


def test_a_draft_that_no_service_could_pass_or_that_changed_unseen_is_not_published(owner):
    draft = drafted(guild := body(), reading("postage", UNBOUND))
    with pytest.raises(ValidationError, match="has gaps"):
        publishing.publish(guild, draft)
    publishing.redraft(draft, reading())
    with pytest.raises(ValidationError, match="changed meanwhile"):
        publishing.publish(guild, draft, draft.specification.digest)


def test_a_deprecated_version_keeps_its_claims_and_takes_no_new_one(owner, examples):
    version, endpoint = published(guild := body()), examples.endpoint("postage")
    service = claimed(owner, version, endpoint)
    publishing.deprecate(guild, version, "Use 2.0.")
    with pytest.raises(ValidationError, match="takes no new claims"):
        claimed(owner, version, endpoint)
    assert certified(changed(service, version, release="2"), owner).verdict == "passed"
    assert "Use 2.0." in Mail.objects.get(subject__contains="deprecated").text


def test_a_withdrawal_revokes_and_stops_and_lets_the_service_move_on(owner, examples):
    version = published(guild := body())
    service = claimed(owner, version, examples.endpoint("postage"))
    certified(service, owner)
    request_audition(service)
    publishing.withdraw(guild, version, "Its rates are wrong.")

    service.refresh_from_db()
    certificate = service.certificates.get()
    assert (service.status, certificate.status) == ("pending", "revoked")
    assert "Its rates are wrong." in certificate.status_reason
    assert not service.runs.exclude(state="finished").exists()
    for rule in (request_audition, request_certification):
        with pytest.raises(ValidationError, match="was withdrawn"):
            rule(service, owner)
    moved = changed(service, published(guild, number="1.1"))
    assert certified(moved, owner).certificate.version.number == "1.1"


def test_nobody_is_certified_in_the_name_of_a_body_that_is_one_no_longer(owner, examples):
    service = claimed(owner, published(guild := body()), examples.endpoint("postage"))
    capacities.refuse(an_operator(), guild.organisation, "body", "It was an impostor.")
    service.refresh_from_db()
    with pytest.raises(ValidationError, match="no longer a standards body"):
        request_certification(service, owner)


def test_searches_find_a_renamed_body_and_provider_by_their_new_names(owner, examples, client):
    claimed(owner, published(guild := body()), examples.endpoint("postage"))
    organisations.rename(owner, "Zenith")
    client.force_login(an_operator())
    client.post(f"/operator/organisations/{guild.organisation.id}/name/", {"name": "League"})

    client.force_login(owner)
    paths = "standards/?q=league", "services/?mine=true&q=zenith+league", "standards/?q=guild"
    assert [client.get(f"/api/v1/{each}").json()["count"] for each in paths] == [1, 1, 0]


def test_a_body_is_warned_of_a_profile_with_no_way_back(owner):
    upload = Upload([ONE_WAY, ("audition.yaml", PROFILES)], earlier=files())
    draft = drafted(body(), read_upload(upload, LOOPBACK))
    [caution] = publishing.cautions(draft)
    assert "profile Half, nothing leads back to the initial state from open." in caution
