from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from certification.alerts.models import Alert
from certification.contracts import agreeing, consent, drafting, interfaces, maintenance, trials
from certification.contracts.models import Check, LiveInterface
from certification.runs.conduct import conduct
from certification.runs.models import Run
from certification.runs.queue import runs_visible_to
from portal.accounts.models import Mail
from registry.services.control import proof_for
from tests.actors.contractors import checked, drafted, due_runs, offered, proposed, reported
from tests.actors.providers import changed
from tests.support.servers import closed_port, serve


def standing_alerts():
    return sorted(Alert.objects.filter(resolved_at=None).values_list("kind", flat=True))


def test_a_changed_answer_opens_one_alert_once_confirmed_and_a_fix_resolves_it(
    locator, shop, examples
):
    contract = proposed(locator, shop)
    examples.release_locator("1.3")
    checked()
    assert not standing_alerts()
    assert contract.monitor.due_at < timezone.now() + timedelta(seconds=61)
    checked(2)
    assert standing_alerts() == ["behaviour"]
    assert "IT" in str(Alert.objects.get().failures)
    examples.release_locator("1.0")
    checked(2)
    assert not standing_alerts()
    subjects = Mail.objects.filter(to=shop.email).values_list("subject", flat=True)
    assert sorted(each.split(":")[0] for each in subjects) == ["Alert", "Resolved"]


def test_a_silent_service_is_out_and_not_wrong(owner, shop):
    with closed_port() as url:
        proposed(offered(owner, url), shop)
        checked(2)
    assert standing_alerts() == ["outage"]


def test_refused_credentials_are_a_gap_of_which_the_subscriber_is_told(owner, shop):
    with serve(lambda call: (401, "text/plain", "expired")) as url:
        contract = proposed(offered(owner, url), shop, credentials={"bearer": "old-token"})
        checked(4)
    assert {each.outcome for each in contract.monitor.checks.all()} == {"gap"}
    assert not standing_alerts()
    assert Mail.objects.filter(subject__startswith="A gap").get().to == shop.email


def test_a_shared_run_judges_each_subscriber_by_its_own_objectives(
    locator, shop, outsider, examples
):
    strict, lenient = proposed(locator, shop, "1 ms"), proposed(locator, outsider, "9 s")
    examples.slow_down("locator", 0.01)
    checked()
    run = Run.objects.get()
    assert [each.monitor.checks.get().outcome for each in (strict, lenient)] == ["failed", "passed"]
    told = [str(Check.objects.filter(monitor=e.monitor).values()) for e in (strict, lenient)]
    assert ["at most 1 ms" in each for each in told] == [True, False]
    assert " 1 ms" not in str(Run.objects.values("summary", "notes", "details"))
    assert [run in runs_visible_to(each) for each in (shop, outsider)].count(True) == 1


def test_other_credentials_or_the_providers_own_contract_get_their_own_run(
    locator, owner, shop, outsider
):
    proposed(locator, shop)
    proposed(locator, outsider, credentials={"bearer": "their-own"})
    proposed(locator, owner)
    assert len(due_runs()) == 3


def test_a_contract_outlives_a_release_and_is_checked_at_once(locator, shop):
    contract = proposed(locator, shop, interval=86_400)
    reported()
    changed(locator, release="2.0")
    contract.monitor.refresh_from_db()
    assert contract.monitor.due_at <= timezone.now()
    checked()
    assert contract.monitor.checks.values_list("release", "outcome")[0] == ("2.0", "passed")


def test_a_changed_live_interface_brings_the_check_forward(locator, shop, examples):
    monitor = proposed(locator, shop, interval=86_400).monitor
    reported()
    for text, is_due in (("first", False), ("first", False), ("second", True)):
        examples.serve_file("locator", text)
        LiveInterface.objects.update(due_at=timezone.now())
        interfaces.look(*interfaces.claim_due())
        monitor.refresh_from_db()
        assert (monitor.due_at <= timezone.now()) == is_due


def test_checks_go_to_the_live_endpoint_and_credentials_follow_it_nowhere(owner, shop):
    calls = []
    with serve(lambda call: calls.append(call) or (401, "", "")) as live, closed_port() as test:
        service = offered(owner, test, live_endpoint=live, credentials={"bearer": "providers"})
        contract = proposed(service, shop, credentials={"bearer": "subscribers"})
        checked()
        assert {call.headers["Authorization"] for call in calls} == {"Bearer subscribers"}
        changed(service, live_endpoint="")
        checked()
    assert "credentials do not follow" in contract.monitor.checks.first().summary


def test_nothing_is_called_or_held_against_a_service_in_maintenance(locator, owner, shop):
    contract = proposed(locator, shop)
    maintenance.plan(locator, owner, timezone.now() + timedelta(hours=1), "A new database")
    assert not due_runs()
    assert contract.monitor.checks.get().outcome == "maintenance"
    with pytest.raises(ValidationError, match="72 hours"):
        maintenance.plan(locator, owner, timezone.now() + timedelta(hours=72), "For ever")


def test_scheduled_work_stops_when_the_proof_is_gone_but_not_for_an_outage(locator, examples):
    proof = proof_for(locator)
    proof.proved_at = timezone.now() - timedelta(days=2)
    proof.save()
    with pytest.raises(ValidationError, match="no longer there"):
        consent.renew_proof(locator, locator.endpoint)
    with closed_port() as url:
        locator.provider.proofs.update(origin=url)
        consent.renew_proof(locator, url)


def test_a_baseline_becomes_the_drafts_objectives_and_a_trial_judges_them(locator, shop):
    contract = drafted(locator, shop, suites=[drafting.OWN_SUITES])
    conduct(trials.measure(contract, shop, tolerance=5000).id)
    contract.refresh_from_db()
    assert {each.metric for each in contract.objectives} == {"response_time", "throughput"}
    conduct(trials.try_contract(contract, shop).id)
    trial = trials.trials_of(contract).first()
    assert (trial.verdict, len(trial.notes) >= len(contract.levels)) == ("passed", True)


def test_ending_a_contract_stops_its_checks_and_resolves_its_alerts(locator, owner, shop):
    contract = proposed(locator, shop)
    reported(2, outage="It is gone.")
    due_runs()
    agreeing.end(contract, owner, "We are closing.")
    assert not due_runs()
    assert not standing_alerts()
