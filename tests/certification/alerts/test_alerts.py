import json
from types import SimpleNamespace

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from standardwebhooks.webhooks import Webhook

from certification.alerts import destinations, inbox, outbox, raising
from certification.alerts.models import Alert, Delivery
from certification.runs.recording import finish
from portal.accounts.models import Mail
from tests.actors.contractors import due_runs, proposed, report_of, reported
from tests.docs.pages import example
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("short_auditions")


@pytest.fixture
def hook():
    hook = SimpleNamespace(calls=[], status=204)
    with serve(lambda call: hook.calls.append(call) or (hook.status, "", "")) as hook.url:
        yield hook


def confirmed(user, channel, address):
    destination = destinations.add(user, channel, address)
    outbox.deliver_due()
    destinations.confirm(destination, user, destination.secrets["code"])
    return destination


def test_an_address_gets_only_its_code_until_it_is_confirmed(locator, shop, hook):
    destination = destinations.add(shop, "webhook", hook.url)
    with pytest.raises(ValidationError, match="not the code"):
        destinations.confirm(destination, shop, "guess")
    proposed(locator, shop)
    reported(2, outage="It is gone.")
    outbox.deliver_due()
    assert [json.loads(each.body)["type"] for each in hook.calls] == ["destination.confirmation"]


def test_a_hook_that_the_portal_does_not_admit_is_refused(shop, hook):
    with pytest.raises(ValidationError, match="does not call"):
        destinations.add(shop, "slack", hook.url)


def test_a_failed_webhook_is_tried_again_signed_under_one_id_and_in_order(locator, shop, hook):
    key = destinations.signing_key(confirmed(shop, "webhook", hook.url))
    proposed(locator, shop)
    reported(2, outage="It is gone.")
    reported(2)
    hook.status = 503
    outbox.deliver_due()
    assert Delivery.objects.get(event="alert.opened").failure == "Not delivered: it answered 503."
    hook.status = 200
    Delivery.objects.update(due_at=timezone.now())
    outbox.deliver_due()
    outbox.deliver_due()
    events = [Webhook(key).verify(each.body, dict(each.headers))["type"] for each in hook.calls[1:]]
    assert events == ["alert.opened", "alert.opened", "alert.resolved"]
    assert len({each.headers["webhook-id"] for each in hook.calls[1:]}) == 2


def keys_of(value):
    return {key: keys_of(each) for key, each in value.items()} if isinstance(value, dict) else None


def test_a_webhook_has_the_keys_that_the_manual_shows(locator, shop, hook):
    confirmed(shop, "webhook", hook.url)
    proposed(locator, shop)
    reported(2, outage="It is gone.")
    outbox.deliver_due()
    assert keys_of(json.loads(hook.calls[-1].body)) == keys_of(json.loads(example("webhook.json")))


def test_a_report_that_is_stored_twice_makes_one_message(locator, shop):
    confirmed(shop, "email", "oncall@example.org")
    proposed(locator, shop)
    reported(outage="It is gone.")
    [run] = due_runs()
    for _ in range(2):
        finish(run, report_of(outage="It is gone."))
    told = Mail.objects.filter(subject__startswith="Alert").values_list("to", flat=True)
    assert sorted(told) == ["acme@example.org", "oncall@example.org"]


def test_a_services_words_stay_text_in_slack(locator, shop, hook):
    confirmed(shop, "slack", hook.url)
    proposed(locator, shop)
    reported(2, behaviour="It said <!channel>.")
    outbox.deliver_due()
    assert "It said &lt;!channel&gt;." in json.loads(hook.calls[-1].body)["text"]


def test_muting_silences_one_party_also_when_the_breach_comes_back(locator, owner, shop):
    proposed(locator, shop)
    reported(2, outage="It is gone.")
    inbox.mute(inbox.notices_of(shop).get(), shop, 1)
    reported(2)
    reported(2, outage="It is gone.")
    assert Alert.objects.count() == 2
    assert Mail.objects.filter(to=shop.email).count() == 1
    assert [len(each.organisation.notices.pressing()) for each in (shop, owner)] == [0, 1]
    inbox.acknowledge(owner.organisation.notices.pressing().get(), owner)
    assert not owner.organisation.notices.pressing()


def test_an_alert_that_opens_during_a_mute_is_sent_once_when_that_ends(locator, shop):
    proposed(locator, shop)
    reported(2, outage="It is gone.")
    inbox.mute(inbox.notices_of(shop).get(), shop, 1)
    reported(2)
    reported(2, outage="It is gone again.")
    raising.tell_withheld()
    assert Mail.objects.filter(to=shop.email).count() == 1
    inbox.notices_of(shop).update(muted_until=timezone.now())
    raising.tell_withheld()
    raising.tell_withheld()
    assert ["again" in each.text for each in Mail.objects.filter(to=shop.email)].count(True) == 1


def test_one_organisations_hooks_do_not_keep_anothers_waiting(owner, shop, hook):
    for user, path in ((owner, "a"), (owner, "b"), (owner, "c"), (shop, "other")):
        destinations.add(user, "webhook", f"{hook.url}/{path}")
    outbox.deliver_due()
    assert [each.path.rpartition("/")[2] for each in hook.calls] == ["a", "other", "b", "c"]
