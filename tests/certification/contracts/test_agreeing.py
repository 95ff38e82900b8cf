from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from certification.contracts import agreeing, consent, drafting, trials
from certification.contracts.access import contracts_visible_to
from certification.contracts.models import Contract
from certification.runs.conduct import conduct
from tests.actors.contractors import EUROPE, drafted, due_runs, proposed
from tests.actors.providers import provider


def test_without_consent_nothing_is_sent_until_the_provider_accepts(locator, owner, shop):
    consent.set_offer(locator, owner, "ask", False, 10)
    contract = drafted(locator, shop)
    assert not contracts_visible_to(owner)
    with pytest.raises(ValidationError, match="has not agreed"):
        trials.try_contract(contract, shop)
    agreeing.propose(contract, shop)
    with pytest.raises(PermissionDenied):
        agreeing.accept(contract, shop)
    assert not due_runs()
    agreeing.accept(contract, owner)
    assert [run.side_effects for run in due_runs()] == [False]


def test_a_trial_stops_when_consent_is_withdrawn(locator, owner, shop, examples):
    run = trials.try_contract(drafted(locator, shop), shop)
    consent.set_offer(locator, owner, "ask", False, 10)
    conduct(run.id)
    assert examples.calls("locator") == 0


@pytest.mark.parametrize("terms", [{"interval": 60}, {"cron": "* * * * *"}, {"side_effects": True}])
def test_more_than_was_agreed_in_advance_waits_for_the_provider(locator, owner, shop, terms):
    consent.set_offer(locator, owner, "open", False, 300)
    assert proposed(locator, shop, **terms).stage == "proposed"


def test_proposed_terms_never_change(locator, shop):
    contract = proposed(locator, shop)
    locator.suites.update(text="suite: Other")
    with pytest.raises(ValidationError, match="fixed"):
        drafting.add_objective(contract, shop, "availability", "99%")
    contract.refresh_from_db()
    assert ([each["text"] for each in contract.suites], contract.levels) == ([EUROPE], [])


def test_anothers_private_suite_cannot_be_chosen(locator, shop):
    locator.suites.update(is_shared=False)
    with pytest.raises(ValidationError, match="can use no suite"):
        drafted(locator, shop)


def test_exported_objectives_import_again_and_unmeasurable_ones_are_named(locator, shop):
    first, second = drafted(locator, shop), drafted(locator, shop)
    drafting.add_objective(first, shop, "availability", "99.9%", window="7 d")
    drafting.add_objective(first, shop, "response_time", "2 s", case="Checkout: none")
    first.refresh_from_db()
    drafting.import_levels(second, shop, "a.xml", drafting.exported_levels(first, "wsla").encode())
    second.refresh_from_db()
    assert list(map(str, second.objectives)) == list(map(str, first.objectives))
    assert [each.is_measurable for each in second.objectives] == [True, False]


def test_a_certifier_runs_a_contract_only_once_it_has_agreed(locator, shop):
    lab = provider("Lab")
    lab.organisations.update(is_certifier=True)
    contract = proposed(locator, shop, certifier=lab.organisation)
    assert contract.runner == shop.organisation
    agreeing.take_on(contract, lab)
    assert [run.organisation for run in due_runs()] == [lab.organisation]


def test_a_contract_ends_with_its_period_and_forgets_its_secrets(locator, shop):
    proposed(locator, shop, credentials={"bearer": "a-secret"})
    Contract.objects.update(ends_on=timezone.now().date() - timedelta(days=1))
    assert not due_runs()
    agreeing.end_lapsed()
    assert Contract.objects.values_list("stage", "sealed_supplies").get() == ("ended", "")


def test_a_draft_starts_with_the_service_levels_that_the_provider_shares(locator, owner, shop):
    text = "levels: Gold\nobjectives: [{objective: Quick, response_time: 1 s}]"
    locator.assertions.create(owner=owner.organisation, name="Gold", text=text, is_shared=True)
    assert [each.name for each in drafted(locator, shop).objectives] == ["Quick"]
