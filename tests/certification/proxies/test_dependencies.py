import pytest
from django.core.exceptions import ValidationError
from lxml import etree

from certification.certificates.models import Certificate
from certification.certificates.wording import remarks
from certification.contracts.history import RETEST
from certification.proxies import routing, switchboard
from certification.proxies.accompanying import accompany
from certification.proxies.dependencies import links_of, name_dependency
from certification.runs import leases
from certification.runs.purposes import Plan
from certification.runs.queue import enqueue
from portal.demo.examples.soap import envelope
from portal.demo.examples.travel import UDDI
from portal.network.policy import LOOPBACK
from registry.services import proxies
from registry.services.listing import set_status
from registry.services.models import Status
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import auditioned, changed, files, submitted

TEST, LIVE = "http://127.0.0.1:9/test", "http://127.0.0.1:9/live"


@pytest.fixture
def hotel(owner, outsider):
    service = submitted(outsider, TEST, name="Hotel", live_endpoint=LIVE)
    set_status(service, Status.LISTED)
    return service


@pytest.fixture
def travel(owner):
    return submitted(owner, "http://127.0.0.1:9/travel", name="Travel")


def depending_on(name):
    given = dict(files())
    given["audition.yaml"] += f"depends: [../{name}]\n".encode()
    return read_upload(Upload(list(given.items())), LOOPBACK)


def looked_up(client, hotel, secret):
    """By UDDI, and by the API."""
    bag = UDDI.tModelBag(UDDI.tModelKey(f"uddi:{hotel.specification_id}"))
    call = envelope(UDDI.find_binding(UDDI.authInfo(secret), bag))
    answer = etree.fromstring(client.post("/uddi/inquiry", call, "text/xml").content)
    headers = {"Authorization": f"Bearer {secret}"} if secret else {}
    shown = client.get(f"/api/v1/services/{hotel.id}/", headers=headers).json()
    return {answer.findtext(".//{*}accessPoint"), shown.get("live_endpoint")}


def test_only_a_service_under_audition_is_given_the_proxy(client, owner, hotel, travel):
    secret, proxy = proxies.issue_credential(travel, owner), proxies.address_of(travel.id, hotel.id)
    assert looked_up(client, hotel, secret) == {proxy}
    assert looked_up(client, hotel, "") == {LIVE}
    set_status(travel, Status.LISTED)
    assert looked_up(client, hotel, secret) == {LIVE}
    with switchboard.opened(travel.id, True, None):
        assert looked_up(client, hotel, secret) == {proxy}
        assert proxies.is_from_a_run(f"Bearer {secret}")
    assert not proxies.is_from_a_run(f"Bearer {secret}")
    proxies.revoke_credential(travel, owner)
    assert looked_up(client, hotel, secret) == {None}


def test_an_audition_credential_has_none_of_its_providers_rights(client, owner, travel):
    headers = {"Authorization": f"Bearer {proxies.issue_credential(travel, owner)}"}
    assert client.get(f"/api/v1/services/{travel.id}/", headers=headers).status_code == 404
    assert client.delete(f"/api/v1/services/{travel.id}/", headers=headers).status_code == 403


def test_a_first_credential_stops_a_run_that_has_no_proxies(owner, travel):
    run = leases.claim(travel.runs.get().id)
    proxies.issue_credential(travel, owner)
    run.refresh_from_db()
    assert (run.verdict, run.summary) == (
        "inconclusive",
        "Stopped, because it began without proxies.",
    )


def test_an_address_cannot_be_turned_to_another_dependency(hotel, travel, settings):
    path = proxies.address_of(travel.id, hotel.id).removeprefix(settings.PORTAL_URL)
    assert proxies.read_address(f"{path}/a?b") == (travel.id, hotel.id, "/a?b")
    assert proxies.read_address(path.replace(hotel.id.hex, travel.id.hex)) is None


def test_forwarding_needs_consent_and_side_effects_a_test_endpoint(outsider, hotel, travel):
    assert routing.route_to(hotel, travel, False).policy is None
    routing.set_consent(hotel, outsider, True)
    assert routing.route_to(hotel, travel, False).takes_side_effects
    assert routing.route_to(hotel, travel, True).policy is None
    hotel.live_endpoint = ""
    route = routing.route_to(hotel, travel, False)
    assert route.policy
    assert not route.takes_side_effects


def test_a_declared_path_finds_the_listed_service_of_that_name(hotel, travel):
    [link] = links_of(changed(travel, depending_on("hotel")))
    assert (link.name, link.target) == ("hotel", hotel)


def test_an_unlisted_service_cannot_be_named(hotel, travel):
    with pytest.raises(ValidationError, match="No other listed service"):
        name_dependency(hotel, str(travel.id))


def test_the_certificate_names_a_dependency_that_was_not_checked(owner, examples):
    service = submitted(owner, examples.endpoint("postage"), depending_on("customs"))
    assert auditioned(service).verdict == "passed"
    claims = Certificate.objects.get().claims
    assert "Dependencies that were not checked: customs." in remarks(claims)


def test_the_graph_shows_only_listed_services_and_keeps_names_as_text(client, hotel, travel):
    name_dependency(travel := changed(travel, name="<b>A\\N &amp; B</b>"), "hotel")
    assert "depends on</span>" not in client.get("/directory/dependencies/").text
    set_status(travel, Status.LISTED)
    page = etree.HTML(client.get("/directory/dependencies/").text)
    assert page.xpath("//svg[@class='dependency-graph']//text/text()") == [travel.name, "Hotel"]


@pytest.mark.parametrize("side_effects", [True, False])
def test_a_later_test_with_side_effects_is_kept_off_a_live_dependency(
    client, owner, hotel, travel, side_effects
):
    secret = proxies.issue_credential(travel, owner)
    set_status(travel, Status.LISTED)
    run = enqueue(travel, RETEST, side_effects=side_effects)
    with accompany(run, Plan([], None, None)):
        given = looked_up(client, hotel, secret)
    assert given == {proxies.address_of(travel.id, hotel.id) if side_effects else LIVE}
