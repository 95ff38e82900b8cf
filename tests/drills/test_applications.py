"""The travel agency, from its upload to the look-up, through the portal's API and pages."""

from contextlib import ExitStack

from django.core.cache import cache
from django.db.models import Sum

from certification.limits.models import Usage
from portal.demo.examples.choices import CANDIDATES
from portal.demo.examples.host import ExampleHost
from tests.actors.contractors import shop
from tests.actors.integrators import agency, on_offer, upload, worked_off
from tests.actors.providers import owner

__all__ = ["owner", "shop"]

FATES = {
    "lodging-enquiries": ("unsuitable", 1),
    "lodging-crashes-on-leap-days": ("unsuitable", 2),
    "lodging-takes-any-date": ("unsuitable", 3),
    "lodging-charges-dollars": ("unsuitable", 4),
    "lodging": ("suitable", 4),
}


def test_one_hotel_falls_out_at_each_step_and_the_next_takes_over(client, owner, shop, examples):
    client.force_login(shop)
    made = client.post("/api/v1/applications/", {"files": upload("agency.zip", agency())}).json()
    address, page = f"/api/v1/applications/{made['id']}/", f"/applications/{made['id']}/"
    hotel = next(each["search"] for each in made["components"] if each["name"] == "hotel")

    def search():
        assert client.post(f"{address}search/").status_code == 202
        worked_off()
        return client.get(f"/api/v1/searches/{hotel}/candidates/").json()["results"]

    def best():
        cache.clear()
        return client.get(f"{address}best/?component=hotel").json()

    assert "is-unsearched" in client.get(page).text
    with ExitStack() as seaview:
        own = seaview.enter_context(ExampleHost())
        for slug in FATES:
            on_offer(owner, own if slug == "lodging" else examples, slug)
        fates = {each["name"]: (each["state"], each["step"]) for each in search()}
        assert fates == {CANDIDATES[slug].title: fate for slug, fate in FATES.items()}
        spent = Usage.objects.aggregate(calls=Sum("calls"))["calls"]
        assert spent == own.calls("lodging") + sum(map(examples.calls, FATES))
        assert {each["step"] for each in best()["cases"]} == {2, 3, 4}
        assert "is-ready" in client.get(page).text
        assert "Fell out at step 4" in client.get(f"/searches/{hotel}/").text

        examples.slow_down("lodging-garden", 0.1)
        on_offer(owner, examples, "lodging-garden")
        assert [each["state"] for each in search()[:2]] == ["suitable", "suitable"]
        assert best()["name"] == "Seaview Lodging"

    assert best()["name"] == "Garden Lodging"
    assert "Garden Lodging" in client.get(f"{address}drawing/").getvalue().decode()
