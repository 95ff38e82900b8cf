"""The home page, the one search, checking a certificate, and the reader's time zone."""

from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from lxml import html

from certification.certificates import oversight
from certification.certificates.models import Certificate
from certification.contracts import agreeing
from certification.mocks.measuring import request_measurement
from certification.reviews import deciding
from certification.selections import applications
from portal.accounts import capacities
from registry.services.models import Service
from registry.standards import publishing
from tests.actors import contractors
from tests.actors.certifiers import applied, approved, certifier, programme
from tests.actors.contractors import offered, proposed, reported
from tests.actors.integrators import agency, searched
from tests.actors.members import an_operator
from tests.actors.providers import auditioned, body, claimed, drafted, published, submitted
from tests.frontend.browsing import words

pytestmark = pytest.mark.usefixtures("short_auditions")


def as_user(user):
    client = Client()
    client.force_login(user)
    return client


def todos(user):
    desks = as_user(user).get("/api/v1/home/").json()
    return {desk["role"]: [each["title"] for each in desk["todos"]] for desk in desks}


def found(client, query):
    return [(e["kind"], e["name"]) for e in client.get("/api/v1/search/", {"q": query}).json()]


@pytest.fixture
def certificate(owner, examples):
    service = submitted(owner, examples.endpoint("postage"), name="Swift Post")
    return auditioned(service).certificate


def test_a_visitor_gets_the_front_page_and_a_new_user_a_checklist(owner, client):
    assert "Check a certificate" in words(client.get("/"))
    home = words(as_user(owner).get("/"))
    assert "Start as a provider 0 of 3 done" in home
    assert "Start as a subscriber 0 of 3 done" in home


def test_a_provider_follows_a_run_and_is_then_led_to_its_findings(owner, examples):
    service = submitted(owner, examples.endpoint("postage-overcharges"), name="Dear Post")
    assert "Under way Run 1 of Dear Post Queued" in words(as_user(owner).get("/"))
    assert todos(owner) == {"provider": []}
    auditioned(service)
    assert todos(owner) == {"provider": ["Dear Post failed"]}
    assert "2 of 3 done" in words(as_user(owner).get("/"))


def test_each_party_to_a_contract_is_told_its_own_part(owner, outsider, examples):
    service = offered(owner, examples.endpoint("locator"))
    proposed(service, outsider)
    reported(2, outage="It is gone.")
    assert todos(outsider) == {"subscriber": [f"Outage in {service}"]}
    assert todos(owner) == {"provider": [f"Outage in {service}"]}


def test_a_contract_waits_on_the_home_page_of_whoever_is_next(owner, outsider, examples):
    service, lab = offered(owner, examples.endpoint("locator"), "trials"), certifier()
    contract = contractors.drafted(service, outsider, name="Till", certifier=lab.organisation)
    assert todos(outsider)["subscriber"] == ["“Till” is a draft"]
    agreeing.propose(contract, outsider)
    assert todos(outsider)["subscriber"] == []
    assert todos(owner)["provider"] == [f"{contract.subscriber} proposes a contract for {service}"]
    agreeing.accept(contract, owner)
    assert todos(owner)["provider"] == []
    assert todos(lab)["certifier"] == [f"{contract.subscriber} asks you to check {service}"]


def test_a_provider_is_led_from_practice_to_the_end_of_the_version(owner, examples):
    version = programme(lab := certifier(), publisher=(guild := body()))
    service = claimed(owner, version, examples.endpoint("postage"), name="Post", profile="Zones")
    auditioned(service)
    assert todos(owner) == {"provider": ["Post passed its practice"]}
    review = applied(service, lab)
    assert (todos(owner)["provider"], todos(lab)["certifier"]) == ([], [str(review)])
    deciding.write(review, lab, "In which currency?")
    assert todos(owner) == {"provider": ["Lab has a question about Post"]}
    deciding.write(review, owner, "Euros.")
    approved(review, lab)
    assert todos(owner) == {"provider": []}
    publishing.deprecate(guild, version, "Use 2.0.")
    assert todos(owner) == {"provider": ["Post claims Postage rates 1.0, which is deprecated"]}
    publishing.withdraw(guild, version, "It is wrong.")
    assert todos(owner) == {"provider": ["Post claims Postage rates 1.0, which is withdrawn"]}


def test_a_provider_is_told_that_a_certificate_ends_soon_or_is_suspended(owner, certificate):
    assert todos(owner) == {"provider": []}
    Certificate.objects.update(expires_at=timezone.now() + timedelta(days=5, hours=1))
    assert todos(owner) == {"provider": [f"The certificate of {certificate} ends in 5 days"]}
    oversight.suspend(certificate, an_operator(), "Under inquiry.")
    assert todos(owner) == {"provider": ["The certificate of Swift Post is suspended"]}


def test_the_menu_marks_the_directory_for_ones_suite_of_anothers_service(owner, outsider, examples):
    service = offered(owner, examples.endpoint("locator"))
    service.suites.update(owner=outsider.organisation)
    page = as_user(outsider).get(f"{service.suites.get().get_absolute_url()}edit/")
    assert html.fromstring(page.text).xpath("//nav[@id='menu']//a[@aria-current]/text()") == [
        "Directory"
    ]


def test_a_subscriber_is_told_of_as_many_searches_as_the_list_shows(owner):
    searched(owner)
    applications.upload(owner, [("agency.zip", agency())])  # each component has a search
    assert "1 Searches" in words(as_user(owner).get("/"))


def test_a_body_is_shown_its_drafts_and_the_operator_who_waits(owner):
    drafted(guild := body())
    capacities.ask(owner, "certifier", "We test.")
    assert todos(guild) == {"standards body": ["Postage rates 1.0 is a draft"]}
    assert "Acme asks to be a certifier" in todos(an_operator())["operator"]


def test_a_measurement_is_cancelled_by_its_own_organisation_alone(owner, outsider, examples):
    job = request_measurement(submitted(owner, examples.endpoint("postage")).specification)
    address = f"/jobs/{job.id}/cancel/"
    assert address in as_user(owner).get("/").text
    assert as_user(outsider).post(address).status_code == 404
    assert (
        as_user(owner).post(address, headers={"Referer": "https://elsewhere.example/"}).url == "/"
    )
    job.refresh_from_db()
    assert job.cancelled


def test_search_finds_each_kind_but_only_what_the_viewer_may_see(owner, certificate, client):
    published(guild := body(), name="Swift rates")
    drafted(guild, name="Swift secrets")
    submitted(owner, certificate.service.endpoint, name="Swift Beta")
    public = [
        ("services", "Swift Post"),
        ("specifications", "Swift rates"),
        ("certificates", str(certificate)),
    ]
    assert found(client, "SWIFT") == public
    assert set(found(as_user(owner), "swift")) == {*public, ("services", "Swift Beta")}
    assert set(found(as_user(guild), "swift")) == {*public, ("specifications", "Swift secrets")}
    assert found(client, "swift rates 1.0") == [public[1]]
    assert "Swift rates" in words(client.get("/search/", {"q": "swift\0"}))

    Service.objects.update(status="suspended")
    assert found(client, "swift") == [public[1]]
    assert found(client, str(certificate.id)) == [public[2]]


def test_a_certificate_is_checked_by_its_address_id_statement_or_file(certificate, client):
    def checked(**fields):
        return words(client.post("/verify/", fields))

    jws = certificate.jws
    saved = SimpleUploadedFile("certificate.jws", f"\ufeff{jws}\r\n".encode())
    address = f"https://portal.example/services/{certificate.service_id}/certificate/"
    for text in (address, str(certificate.id).upper(), f"{jws[:70]}\n{jws[70:]}"):
        assert "Genuine and valid" in checked(certificate=text)
    assert "Genuine and valid" in checked(file=saved)

    forged = jws[:-10] + ("A" if jws[-10] != "A" else "B") + jws[-9:]
    assert "The certificate was altered" in checked(certificate=forged)
    assert "That is not a certificate" in checked(certificate="hello")
    assert "no certificate with that id" in checked(certificate=str(certificate.run_id))

    oversight.revoke(certificate, an_operator(), "Misused.")
    assert "Genuine, but revoked Misused." in checked(certificate=jws)
    assert client.post("/api/v1/verification/", {"certificate": jws}).json()["status"] == "revoked"


@pytest.mark.parametrize(
    ("zone", "shown"),
    [("Asia/Calcutta", "2 Mar 2027, 04:30 IST"), ("../etc/passwd", "1 Mar 2027, 23:00 UTC")],
)
def test_pages_give_times_in_the_browsers_zone_and_the_api_in_utc(owner, examples, zone, shown):
    runs = submitted(owner, examples.endpoint("postage")).runs
    runs.update(created_at=datetime(2027, 3, 1, 23, tzinfo=UTC))
    client, run = as_user(owner), runs.get()
    client.cookies["audition_zone"] = zone
    assert shown in words(client.get(run.get_absolute_url()))
    assert client.get(f"/api/v1/runs/{run.id}/").json()["created_at"] == "2027-03-01T23:00:00Z"


def test_a_certificate_has_the_same_term_in_every_zone(certificate, client):
    term = f"{certificate.issued_at:%-d %b %Y} to {certificate.expires_at:%-d %b %Y} (UTC)"
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # never on the same day
        client.cookies["audition_zone"] = zone
        assert term in words(client.get(certificate.get_absolute_url()))
