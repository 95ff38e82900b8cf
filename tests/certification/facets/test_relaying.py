from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from certification.contracts import consent
from certification.engine.bindings.serving import Incoming
from certification.facets import recordings, relaying, taping
from certification.facets.models import KeptPassage
from certification.limits.models import Defaults
from tests.actors.contractors import offered
from tests.actors.providers import SECRET, changed
from tests.certification.facets.using import browser, finished
from tests.support.servers import serve

LOCATE = """<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>
<locate xmlns="urn:audition:examples:locator">
<address>79.20.1.1</address></locate></s:Body></s:Envelope>"""


def call(recording, body=LOCATE, path="", **headers):
    address = f"/recording-proxy/{recording.token}{path}"
    return browser().post(address, body, "text/xml", headers=headers)


def test_a_clients_calls_become_a_private_suite_without_its_secrets(locator, shop):
    recording = recordings.listen(locator, shop)
    answer = call(recording, authorization=f"Bearer {SECRET}", audition_case="Rome")

    assert (answer.status_code, "EU" in answer.text) == (200, True)
    assert answer["Content-Security-Policy"].startswith("sandbox")
    assert "canary" not in KeptPassage.objects.get().sealed
    suite = finished(recording)
    assert suite.summary["cases"] == [{"name": "Rome", "calls": ["locate"]}]
    assert (suite.owner, suite.is_shared) == (shop.organisation, False)
    assert "canary" not in repr([vars(suite), vars(recording.run)])
    assert not KeptPassage.objects.exists()
    assert call(recording).status_code == 404


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        ({"path": "/other"}, "no path after it"),
        ({"body": "hello"}, "no operation"),
        ({"body": LOCATE.replace("address>", "street>")}, "breaks the schema"),
        ({"soapaction": '"erase"'}, "another action"),
    ],
)
def test_only_plain_calls_of_the_interface_are_passed_on(locator, shop, sent, why):
    recording = recordings.listen(locator, shop)
    assert call(recording, **sent).status_code == 403
    assert why in browser(shop).get(recording.get_absolute_url()).text


def test_an_operation_with_side_effects_passes_only_where_they_are_allowed():
    interface = b"""{openapi: 3.0.3, info: {title: Shop, version: '1'},
      paths: {/orders: {delete: {operationId: clear, responses: {'204': {description: Done}}}}}}"""
    judge, call = (
        taping.judge_of([("shop.yaml", interface)]),
        Incoming("DELETE", "/orders", {}, b""),
    )

    assert judge(call, side_effects=True) == ("clear", "")
    assert "may have side effects" in judge(call, side_effects=False)[1]


def test_the_proxy_stops_when_the_provider_withdraws_consent(locator, owner, shop):
    recording = recordings.listen(locator, shop)
    consent.set_offer(locator, owner, "ask", False, 10)

    assert "has not agreed" in call(recording).text
    with pytest.raises(ValidationError, match="has not agreed"):
        recordings.record(locator, shop)


def test_a_changed_service_closes_the_proxy_and_its_calls_are_deleted(locator, shop):
    call(recording := recordings.listen(locator, shop))
    assert KeptPassage.objects.exists()
    changed(locator, release="2.0")

    assert call(recording).status_code == 404
    assert not KeptPassage.objects.exists()


def test_a_proxy_ends_by_itself(locator, shop):
    used, unused = recordings.listen(locator, shop), recordings.listen(locator, shop)
    call(used)
    locator.recordings.update(listens_until=timezone.now() - timedelta(seconds=1))

    assert call(used).status_code == 404
    recordings.finish_overdue()
    assert [locator.recordings.get(id=e.id).state for e in (used, unused)] == [
        "queued",
        "discarded",
    ]


def test_a_full_recording_takes_no_more(locator, shop):
    recording = recordings.listen(locator, shop)
    locator.recordings.update(calls=relaying.MOST_CALLS)
    assert call(recording).status_code == 409


def test_calls_through_the_proxy_spend_the_organisations_quota(locator, shop):
    Defaults.objects.create(organisation_daily=1)
    recording = recordings.listen(locator, shop)
    first, second = call(recording), call(recording)

    assert (first.status_code, second.status_code) == (200, 429)
    assert int(second["Retry-After"]) > 0


def test_a_client_can_fetch_the_wsdl_and_is_pointed_back_at_the_proxy(owner, shop):
    with serve(lambda _call: (200, "text/xml", f'<address location="{url}"/>')) as url:
        recording = recordings.listen(offered(owner, url), shop)
        wsdl = browser().get(f"/recording-proxy/{recording.token}?wsdl").text
    assert wsdl == f'<address location="{recording.address}"/>'
    assert not KeptPassage.objects.exists()
