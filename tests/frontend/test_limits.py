"""The pages and the API of limits, and what a run's reader may do."""

import pytest
from django.utils import timezone

from certification.limits.hosts import host_of
from certification.limits.in_force import Caller, limits_on
from certification.limits.models import Defaults, Enrolment, Plan, ServiceLimit
from certification.runs.conduct import conduct
from certification.runs.queue import enqueue
from portal.accounts.sealing import seal
from registry.services.models import Service, Status
from tests.actors.members import an_operator, api_of
from tests.actors.providers import provider, submitted
from tests.frontend.browsing import errors, words

KEY = "k3y-in-the-query"


@pytest.fixture
def service(owner, examples):
    return submitted(owner, examples.endpoint("postage"))


def test_a_provider_sets_a_quota_and_sees_the_wait_and_the_calls(client, owner, service, examples):
    client.force_login(owner)
    page, run = f"/services/{service.id}/limits/", service.runs.get()
    client.post(page, {"service_daily": 60, "time_zone": "UTC"})
    conduct(run.id)
    calls = examples.calls("postage")
    assert "quota of 60 calls a day to renew. About" in words(client.get(run.get_absolute_url()))
    assert f"{calls} of 60 calls today at its host" in words(client.get(page))
    assert f"{calls} calls in 30 days" in words(client.get("/usage/"))
    api = api_of(owner)
    [tester] = api.get(f"/api/v1/limits/{service.id}/testers/").json()["results"]
    assert (tester["name"], tester["today"]) == ("Acme", calls)
    assert api.get("/api/v1/usage/limits/").json()["limits"][1]["today"] == calls
    assert api.get(f"/api/v1/runs/{run.id}/").json()["waiting"]["until"]
    assert api.post(f"/api/v1/runs/{run.id}/cancel/").json()["cancelled"]
    assert api.post(f"/api/v1/runs/{run.id}/cancel/").status_code == 400


def test_a_provider_gives_one_tester_more_or_less_than_the_others(client, owner, outsider, service):
    def share_of(organisation):
        limits = limits_on(Caller(host_of(service.endpoint), organisation.id, service=service))
        return next((e.rate, e.daily) for e in limits if e.key.startswith("subscriber:"))

    client.force_login(owner)
    tester, api = outsider.organisation, api_of(owner)
    page, resource = f"/services/{service.id}/limits/", f"/api/v1/limits/{service.id}/"
    assert client.get(f"{page}{tester.id}/").status_code == 404
    service.usage.create(day=timezone.now().date(), organisation=tester, calls=1)
    assert f"{page}{tester.id}/" in client.get(page).text
    client.post(f"{page}{tester.id}/", {"subscriber_daily": 900})
    api.patch(resource, {"subscriber_rate": 2, "subscriber_daily": 50})
    assert (share_of(tester), share_of(provider("Third").organisation)) == ((2, 900), (2, 50))
    assert f"With limits of their own: {tester.name}" in words(client.get(page))
    api.patch(f"{resource}subscribers/{tester.id}/", {"subscriber_daily": None}, format="json")
    assert (share_of(tester), api.get(f"{resource}subscribers/").json()["results"]) == ((2, 50), [])


def test_usage_is_summed_by_service_and_links_only_to_own_live_ones(
    client, owner, outsider, service
):
    today, link = timezone.now().date(), f"/services/{service.id}/limits/"
    for user, calls in ((owner, 2), (owner, 3), (outsider, 7)):
        service.usage.create(day=today, organisation=user.organisation, calls=calls)
    [row] = api_of(owner).get("/api/v1/usage/").json()["results"]
    assert (row["name"], row["today"], row["month"]) == (service.name, 5, 5)
    client.force_login(outsider)
    assert link not in client.get("/usage/").text
    client.force_login(owner)
    assert link in client.get("/usage/").text
    Service.objects.update(status=Status.RETIRED)
    assert link not in client.get("/usage/").text


def test_a_refused_limit_keeps_what_was_typed(client, owner, service):
    client.force_login(owner)
    fields = {"service_rate": "7", "quiet_from": "22:00", "time_zone": "Europe/Rome"}
    response = client.post(f"/services/{service.id}/limits/", fields)
    assert "both a start and an end" in errors(response)
    assert 'value="22:00"' in response.text
    assert not ServiceLimit.objects.exists()


def test_the_operator_sets_defaults_plans_and_hosts(client, owner):
    client.force_login(operator := an_operator())
    client.post("/operator/limits/", {"user_rate": "2.5"})
    client.post("/operator/limits/plans/new/", {"name": "Gold", "runs_at_once": 9})
    api, enrolment = api_of(operator), f"operator/enrolments/{owner.organisation.id}/"
    api.patch("/api/v1/operator/limits/defaults/", {"user_daily": 70})
    api.patch(f"/api/v1/{enrolment}", {"plan": Plan.objects.get().id})
    told = api_of(owner).get("/api/v1/usage/limits/").json()
    assert (told["runs_at_once"], told["limits"][0]["rate"], told["limits"][0]["daily"]) == (
        9,
        2.5,
        70,
    )
    made = [
        api.post("/api/v1/operator/hosts/", {"host": each})
        for each in ("localhost:9", "127.0.0.1:9")
    ]
    assert [each.status_code for each in made] == [201, 400]
    client.post(f"/operator/limits/plans/{Plan.objects.get().id}/remove/")
    assert (Defaults.objects.count(), Enrolment.objects.count()) == (1, 0)
    assert api.get(f"/api/v1/{enrolment}").json()["plan"] is None


def test_a_reader_may_look_but_not_act_and_sees_no_secret(client, owner, outsider, examples):
    service = submitted(owner, f"{examples.endpoint('postage-overcharges')}?key={KEY}")
    service.sealed_inputs = seal({"arrival": '{"zone": "home"}'})
    service.save()
    run = enqueue(service, "certification", owner, readers=[outsider.organisation])
    conduct(run.id)
    client.force_login(outsider)
    page, api = run.get_absolute_url(), f"/api/v1/runs/{run.id}/"
    shown = [
        page,
        f"{page}coverage/",
        f"{page}findings/1.curl",
        api,
        f"{api}findings/",
        f"{api}coverage/",
    ]
    for response in map(client.get, shown):
        assert response.status_code == 200
        assert KEY.encode() not in response.getvalue()
    assert "Replay" not in words(client.get(page))
    acts = [f"{page}cancel/", f"{page}values/", f"{page}findings/1/replay/"]
    acts += [f"{api}cancel/", f"{api}findings/1/replays/"]
    assert {client.post(each).status_code for each in acts} == {404}
