from uuid import uuid4

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from certification.certificates import oversight, standing
from certification.certificates.models import Cause
from certification.reviews import deciding
from certification.reviews.applying import attempts_before
from certification.reviews.dossier import Dossier
from certification.runs.models import Verdict
from certification.runs.queue import runs_visible_to
from certification.runs.recording import abandon
from portal.accounts.models import AuditEntry, Mail, Membership
from registry.services.claims import request_certification, retire
from tests.actors.certifiers import applied, approved, certifier, programme, settled, waived
from tests.actors.providers import changed, claimed

pytestmark = pytest.mark.usefixtures("short_auditions")


def outcomes(review):
    return {each.requirement: each.outcome for each in Dossier(review).parts[0].points}


def test_failed_and_untested_musts_block_approval_until_they_are_waived(service, lab, examples):
    examples.switch("postage", "postage-overcharges")
    review = applied(changed(service, profile=""))
    assert (review.stage, review.verdict) == ("ready", "failed")
    assert outcomes(review).items() >= {("POST-1", "met"), ("POST-2", "failed")}
    with pytest.raises(ValidationError, match="2 points neither met nor waived: POST-2 and POST-6"):
        deciding.approve(review, lab, review.revision)
    met = next(each for each in Dossier(review).parts[0].points if each.outcome == "met")
    with pytest.raises(ValidationError, match="Only a must that failed"):
        deciding.waive(review, lab, [met.id], "No need.")

    claims = approved(review, lab).claims

    waivers = [(each["requirement"], each["outcome"], each["reason"]) for each in claims["waivers"]]
    assert waivers == [
        ("POST-2", "failed", "Checked by hand."),
        ("POST-6", "untested", "Checked by hand."),
    ]
    assert claims["requirements"]["untested"] == ["POST-6", "POST-7"]
    tested = {"kind": "requirement", "covered": 4, "total": 7, "infeasible": 0}
    assert tested in claims["checked"]["coverage"]
    assert (claims["decision"], claims["certifier"]["domain"]) == ("review", "lab.example")
    assert claims["specification"]["body"]["name"] == "Guild"
    log = AuditEntry.objects.filter(organisation=lab.organisation.id, actor=lab.email)
    actions = {"review.waived", "review.approved", "certificate.issued"}
    assert actions <= {each.action for each in log}


def test_no_waiver_mends_our_own_error_or_a_run_without_checks(service, owner, lab, examples):
    request_certification(service, owner)
    review = service.reviews.get()
    abandon(review.attempts.get().run, Verdict.ERROR, "It broke.")
    review.refresh_from_db()
    with pytest.raises(ValidationError, match="fault of the portal's own"):
        deciding.approve(review, lab, review.revision)

    examples.__exit__()
    review = applied(service)
    assert not Dossier(review).blocking
    with pytest.raises(ValidationError, match="No call succeeded"):
        deciding.approve(review, lab, review.revision)


def test_a_decision_is_about_the_very_run_and_claim_that_were_seen(review, service, lab):
    seen = waived(review, lab).revision
    assert applied(service) == review
    with pytest.raises(ValidationError, match="changed since you looked"):
        deciding.approve(review, lab, seen)
    review.refresh_from_db()
    assert [str(each) for each in Dossier(review).blocking] == ["POST-6"]

    waived(review, lab)
    changed(service, release="9")
    with pytest.raises(ValidationError, match="closed already"):
        deciding.approve(review, lab, review.revision)


def test_nobody_reviews_a_service_of_an_organisation_that_they_belong_to(review, owner, lab):
    Membership.objects.create(user=owner, organisation=lab.organisation)
    owner.acting_as = owner.memberships.get(organisation=lab.organisation)
    with pytest.raises(PermissionDenied, match="belong to the provider"):
        deciding.reject(review, owner, review.revision, "No.")
    certificate = approved(review, lab)
    with pytest.raises(PermissionDenied):
        oversight.suspend(certificate, owner, "Mine.")


def test_a_new_certifier_sees_earlier_attempts_and_no_practice(service, owner, lab, examples):
    other = certifier("Other")
    service.version.standard.certifiers.add(other.organisation)
    examples.switch("postage", "postage-overcharges")
    first = applied(changed(service, profile=""), lab)
    deciding.reject(first, lab, first.revision, "It overcharges.")
    assert Mail.objects.filter(to=owner.email, subject__startswith="Application rejected").exists()
    examples.switch("postage", "postage")
    twin = claimed(owner, service.version, service.endpoint, name="Another", profile="Zones")

    second = applied(twin, other)

    assert [each.run.verdict for each in attempts_before(second)] == ["failed", "passed"]
    assert [each.purpose for each in runs_visible_to(other)] == ["certification"] * 2
    assert runs_visible_to(lab).count() == 1


def test_a_question_waits_for_its_answer_and_retiring_ends_the_review(review, owner, lab):
    stages = []
    for user, text in ((lab, "Which currency?"), (owner, "Euros.")):
        deciding.write(review, user, text)
        stages.append(review.service.reviews.get().stage)
    assert stages == ["asked", "ready"]
    assert Mail.objects.filter(to=lab.email, subject__startswith="Answer from Acme").exists()

    deciding.run_again(review, lab)
    retire(review.service, owner)
    assert settled(review).stage == "closed"
    assert review.attempts.last().run.verdict == "inconclusive"


def test_automatic_issue_is_no_way_round_a_certifiers_hold(owner, lab, examples):
    version = programme(lab, needs_review=False)
    service = claimed(owner, version, examples.endpoint("postage"), profile="Zones")
    certificate = applied(service).certificate
    assert (certificate.status, certificate.claims["decision"]) == ("valid", "automatic")

    standing.suspend(certificate, Cause.RETEST, "A test failed.")
    oversight.suspend(certificate, lab, "Under inquiry.")
    for cause in Cause:
        standing.lift(certificate, cause, "A test passed.")
    assert (certificate.status, certificate.status_reason) == ("suspended", "Under inquiry.")

    review = applied(changed(service, release="2"))
    assert (review.stage, review.certificate) == ("ready", None)
    twin = claimed(owner, version, service.endpoint)
    request_certification(twin, owner)
    assert not twin.reviews.get().is_automatic
    assert approved(review, lab).status == "valid"
    assert not standing.holds_on(service).exists()


def test_advice_that_is_not_followed_fails_no_must(review):
    for number, name in enumerate(("POST-1", "POST-7"), 90):
        facts = {"number": number, "key": name, "level": "should", "requirement": name}
        Dossier(review).run.findings.create(steps=[], **facts)
    assert outcomes(review).items() >= {("POST-1", "met"), ("POST-7", "failed")}
    assert [str(each) for each in Dossier(review).blocking] == ["POST-6"]


def test_a_full_queue_costs_no_more_queries_than_a_short_one(review, lab, client):
    client.force_login(lab)

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert "Postage rates" in client.get("/reviews/").text
            assert client.get("/api/v1/reviews/").json()["results"]
        return len(made)

    few, service = queries(), review.service
    for _ in range(49):
        service.id, service._state.adding = uuid4(), True
        service.save()
        another = service.reviews.create(version=review.version, stage="ready", is_automatic=False)
        another.readers.add(lab.organisation)
    assert queries() == few
