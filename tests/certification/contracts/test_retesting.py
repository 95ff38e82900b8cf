from datetime import timedelta

import pytest
from django.db.models import Value
from django.db.models.functions import Concat
from django.utils import timezone

from certification.alerts.models import Alert
from certification.certificates import standing
from certification.certificates.models import Cause
from certification.contracts import drafting, monitors
from certification.contracts.models import Check
from certification.runs.models import Run
from portal.accounts.models import Mail
from portal.accounts.sealing import seal
from tests.actors.contractors import EUROPE, checked, proposed, reported
from tests.actors.providers import auditioned, changed, submitted
from tests.certification.engine.credentials.support import OK, Holder, serve_mutual_tls
from tests.support.servers import closed_port, serve


@pytest.fixture
def certificate(owner, examples, short_auditions):
    service = submitted(owner, examples.endpoint("postage"), side_effects=False)
    auditioned(service)
    monitors.follow_certificates()
    return service.certificates.get()


def statuses(certificate):
    certificate.refresh_from_db()
    return certificate.status, certificate.service.status


def end_cure_period():
    Alert.objects.update(suspends_at=timezone.now() - timedelta(seconds=1))


def test_a_breach_warns_then_suspends_and_a_pass_lifts_only_that(certificate, examples):
    examples.switch("postage", "postage-overcharges")
    checked(2)
    assert "will be suspended" in Mail.objects.get(subject__startswith="Alert").text
    assert statuses(certificate) == ("valid", "listed")
    end_cure_period()
    checked()
    assert statuses(certificate) == ("suspended", "suspended")
    standing.suspend(certificate, Cause.SUSPENSION, "A certifier's doubt.")
    examples.switch("postage", "postage")
    checked()
    assert [each.cause for each in certificate.holds.filter(lifted_at=None)] == ["suspension"]
    assert statuses(certificate) == ("suspended", "suspended")


def test_refused_credentials_are_a_gap_and_silence_is_an_outage(certificate):
    services = type(certificate.service).objects
    with serve(lambda call: (401, "text/plain", "expired")) as url:
        services.update(endpoint=url)
        checked()
    with closed_port() as url:
        services.update(endpoint=url)
        checked()
    signs = Check.objects.order_by("at").values_list("outcome", "signs__outage")
    assert list(signs) == [("gap", "unknown"), ("failed", "bad")]


@pytest.mark.parametrize("status", [404, 200])
def test_a_service_that_has_left_its_address_is_out(certificate, status):
    with serve(lambda call: (status, "text/html", "<html><h1>For sale</h1></html>")) as url:
        type(certificate.service).objects.update(endpoint=url)
        checked()
    assert list(Check.objects.values_list("outcome", "signs__outage")) == [("failed", "bad")]


def test_a_subscribers_suite_never_suspends(certificate, shop):
    certificate.monitor.delete()
    text = EUROPE.split("steps")[0] + "steps: [{call: quote}]"
    certificate.service.suites.create(owner=shop.organisation, name="Own", text=text)
    contract = proposed(certificate.service, shop)
    monitors.start(contract)
    reported(3, behaviour="Wrong.")
    assert Alert.objects.get().suspends_at is None
    assert statuses(certificate) == ("valid", "listed")


def test_a_certificate_that_has_ended_is_no_longer_retested(certificate):
    changed(certificate.service, release="2")
    monitors.follow_certificates()
    checked()
    assert not Check.objects.exists()


def test_what_a_certifier_waived_is_no_breach_but_another_fault_is(certificate, examples):
    examples.switch("postage", "postage-overcharges")
    checked()
    Check.objects.get().run.findings.update(run=certificate.run)
    Run.objects.filter(id=certificate.run_id).update(verdict="failed")
    checked()
    assert Check.objects.first().outcome == "passed"
    certificate.run.findings.update(key=Concat("key", Value(", elsewhere")))
    checked()
    assert Check.objects.first().outcome == "failed"


def test_a_refused_client_certificate_is_a_gap_for_retests_and_contracts(
    certificate, owner, tmp_path
):
    authority, service = Holder("authority"), certificate.service
    stale = Holder("client", Holder("a former authority")).identity
    credentials = {"ca": authority.certificate, "client_certificate": stale}
    with serve_mutual_tls(lambda _call: OK, authority, tmp_path) as url:
        service.endpoint, service.sealed_credentials = url, seal(credentials)
        service.save()
        proposed(service, owner, suites=[drafting.OWN_SUITES])
        checked()
    assert [each.outcome for each in Check.objects.all()] == ["gap", "gap"]
    assert all("client certificate" in each.summary for each in Check.objects.all())
