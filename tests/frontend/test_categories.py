import pytest

from registry.services.listing import listed, set_status
from registry.services.models import Status
from registry.uddi import keys
from registry.uddi.categories import categories_of, set_categories
from registry.uddi.directory import filtered, filters
from tests.actors.providers import body, claimed, published, submitted
from tests.registry.uddi.clients import Uddi, as_text, bag, ref

HERE = "http://127.0.0.1:9/here"


@pytest.fixture
def service(owner):
    set_status(service := submitted(owner, HERE, name="Own"), Status.LISTED)
    return service


def test_categories_from_the_page_the_api_and_uddi_are_one_bag(owner, service, client):
    client.force_login(owner)
    page, uddi = f"/services/{service.id}/categories/", Uddi(owner)
    client.post(page, {"categories": "Shipping\r\n\r\n shipping \r\n<b>"})
    assert uddi.names("service", bag(ref("<b>", keys.CATEGORY))) == ["Own"]
    document = as_text(uddi.get("service", keys.key_of(service.id)))
    uddi.save("service", document.replace("</categoryBag>", f"{ref('red')}</categoryBag>"))
    assert categories_of(service) == ["Shipping", "<b>", "red"]

    answer = client.put(f"/api/v1{page}", {"categories": ["RED"]}, "application/json")
    assert answer.json() == {"categories": ["red"]}
    assert uddi.names("service", bag(ref("red"))) == ["Own"]
    assert client.get("/api/v1/categories/").json()["results"] == [{"name": "red", "services": 1}]
    refused = client.post(page, {"categories": "x" * 61})
    assert "longer than 60 characters" in refused.text
    assert listed().count() == 1


def test_the_filters_narrow_the_directory_and_offer_only_what_is_listed(service, outsider):
    version = published(body())
    set_status(other := claimed(outsider, version, HERE, name="Claimed"), Status.LISTED)
    set_categories(other, ["Été"])
    set_categories(submitted(outsider, HERE, name="Pending"), ["Secret", "Été"])

    def found(**asked):
        return [each.name for each in filtered(listed(), asked)]

    assert found(technology="soap") == ["Claimed", "Own"]
    assert found(technology="rest") == found(category="Secret") == found(provider="\0x") == []
    assert found(category="ÉTÉ") == found(standard=str(version.standard_id)) == ["Claimed"]
    assert found(provider="acme") == found(provider=str(service.provider_id)) == ["Own"]
    assert found(provider="acme", category="été") == []
    offered = [[label for _, label in each.choices] for each in filters({})]
    assert offered == [["SOAP"], ["Postage rates (Guild)"], ["Été"], ["Acme", "Rival"]]
