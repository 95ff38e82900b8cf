import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree

from certification.facets import keeping, minimising, serving
from registry.descriptions.formats.facets.writer import LINK
from registry.services.listing import set_status
from registry.services.models import Status
from tests.actors.composers import conducted
from tests.actors.contractors import EUROPE
from tests.certification.facets.using import LEVELS, PINNED, browser, work
from tests.registry.uddi.clients import Uddi

FACTS = {"strategy": "Boundaries", "tool": "<b>SoapUI</b>", "coverage": "92%"}


def test_a_downloaded_facet_imports_with_all_that_describes_it(locator, owner, shop):
    locator.suites.all().delete()
    uploads = [("a.yaml", PINNED.encode("utf-16")), ("b.yaml", LEVELS.encode())]
    suite, levels = keeping.add(locator, owner, uploads, is_shared=True, **FACTS)
    zipped = browser().get(f"/services/{locator.id}/facet.zip").getvalue()

    upload = {"uploads": SimpleUploadedFile("facet.zip", zipped)}
    assert browser(shop).post(f"/services/{locator.id}/facet/add/", upload).status_code == 302

    copies = shop.organisation.suites.get(), shop.organisation.assertions.get()
    for original, copy in zip((suite, levels), copies, strict=True):
        assert (copy.name, copy.summary, copy.is_shared) == (original.name, original.summary, False)
        assert {key: getattr(copy, key) for key in FACTS} == FACTS
        assert "names Acme as its owner" in copy.notes[-1]
        assert "&lt;b&gt;SoapUI" in browser(shop).get(copy.get_absolute_url()).text
    assert "# ours" in suite.text


def test_the_served_wsdl_leads_to_the_suites_and_names_the_endpoint(locator, settings):
    def fetched(address):
        return etree.fromstring(browser().get(address.removeprefix(settings.PORTAL_URL)).content)

    wsdl = fetched(serving.wsdl_address(locator))
    facet = fetched(wsdl.find(LINK).get("href"))
    suite = fetched(facet.find(".//{*}Data/{*}TestSuite").get("href"))

    assert wsdl.find(".//{*}address").get("location") == locator.endpoint
    assert suite.find("{*}TestCase").get("name") == "a European address is in the EU"
    locator.public_files = False
    locator.save()
    assert browser().get(f"/services/{locator.id}/service.wsdl").status_code == 404


def test_a_private_suite_shows_to_nobody_else_until_it_is_shared(locator, owner, shop):
    [suite] = keeping.add(locator, shop, text=PINNED)
    here = f"/services/{locator.id}"
    lists = [f"{here}/facet/", f"{here}/facet/facet.xml", f"{here}/contract/", "/api/v1/suites/"]

    def shown():
        return [suite.name in browser(owner).get(each).text for each in lists]

    assert not any(shown())
    keeping.change(suite, shop, is_shared=True)
    assert all(shown())
    keeping.change(suite, shop, is_shared=False)
    assert not any(shown())


def test_uddi_has_the_facet_only_while_the_service_is_listed_and_shares(locator, owner):
    def advertised():
        return Uddi(None).names("tModel", "<name>Testing facet of Locator</name>")

    locator.name = "Locator"
    locator.save()
    assert advertised() == ["Testing facet of Locator"]
    set_status(locator, Status.SUSPENDED)
    assert advertised() == []
    set_status(locator, Status.LISTED)
    keeping.remove(locator.suites.get(), owner)
    assert advertised() == []


def test_a_mistake_is_named_with_its_line_and_nothing_typed_is_lost(locator, shop):
    typed = {"text": EUROPE.replace("call: locate", "call: locat")}
    page = browser(shop).post(f"/services/{locator.id}/facet/add/", typed).text

    assert "text.yaml:6: no operation" in page
    assert "call: locat\n" in page
    assert not shop.organisation.suites.exists()


def test_an_error_gives_no_name_of_a_private_specification_away(locator, shop):
    locator.public_files = False
    locator.save()
    [suite] = keeping.add(locator, shop, text=EUROPE.replace("call: locate", "call: locat"))
    assert suite.summary["cases"][0]["calls"] == ["locat"]


def test_the_soft_fields_are_chosen_on_the_page_beside_those_left_out(locator, shop):
    [suite] = keeping.add(locator, shop, text=PINNED)
    ticked = {"operation": "locate", "soft-locate": "result.description"}
    page = browser(shop).post(f"/suites/{suite.id}/soft/", ticked, follow=True).text

    suite.refresh_from_db()
    assert "soft:\n  locate:\n    - result.description\n" in suite.text
    assert 'value="result.description" checked' in page
    assert 'value="result.country">' in page
    assert "Follows the clock" in page
    with pytest.raises(ValidationError, match=r"Did you mean 'result\.country'"):
        keeping.choose_soft(suite, shop, {"locate": ["result.county"]})


def test_a_smaller_suite_drops_a_case_that_adds_nothing(locator, owner, shop):
    twice = EUROPE + EUROPE.partition("cases:\n")[2].replace("a European", "again, a European")
    [suite] = keeping.add(locator, owner, text=twice, is_shared=True)
    client, page = browser(shop), f"/suites/{suite.id}/smaller/"
    assert "Waiting for its turn" in client.post(page, follow=True).text
    made = conducted(suite.minimisings.get()).made
    assert (made.name, made.summary["calls"], made.is_shared) == ("Checkout, smaller", 1, False)
    assert made.get_absolute_url() in client.get(page).text

    address = f"/api/v1/suites/{made.id}/smaller/"
    assert [client.post(address).status_code for _ in range(2)] == [202, 400]
    conducted(made.minimisings.get())
    assert "No case can safely go" in client.get(address).json()["results"][0]["failure"]


def test_a_suite_that_is_withdrawn_meanwhile_is_not_made_smaller(locator, owner, shop):
    job = minimising.request(suite := locator.suites.get(), shop)
    keeping.change(suite, owner, is_shared=False)
    assert (conducted(job).made, "no longer read" in job.failure) == (None, True)


def test_a_subscriber_adds_edits_and_compares_a_suite_through_the_api(locator, owner, shop):
    client, facet = browser(shop), f"/api/v1/facets/{locator.id}"
    upload = {"files": SimpleUploadedFile("ours.yaml", PINNED.encode()), "tool": "pytest"}
    [added] = client.post(f"{facet}/add/", upload).json()["suites"]
    reworded = {"text": PINNED.replace("description: Europe", "description: Europa")}
    edited = client.patch(f"/api/v1/suites/{added['id']}/", reworded, "application/json").json()
    assert (edited["tool"], edited["is_shared"]) == ("pytest", False)

    assert len(client.post(f"{facet}/compare/").json()["runs"]) == 2
    work()
    cells = client.get(f"/api/v1/comparisons/?service={locator.id}").json()["results"]
    assert [(e["strong"], e["soft"]) for e in cells if e["suite"] == added["id"]] == [(1, 0)]
    assert browser(owner).get("/api/v1/comparisons/").json()["results"] == []


@pytest.mark.parametrize(("stated", "after"), [("", "2 objectives"), ("The basics", "The basics")])
def test_an_edit_counts_the_coverage_anew_unless_the_owner_stated_it(locator, shop, stated, after):
    [part] = keeping.add(locator, shop, text=LEVELS, coverage=stated)
    longer = f"{LEVELS}  - {{objective: up, availability: 99%}}\n"
    keeping.change(part, shop, longer, coverage=part.coverage)
    part.refresh_from_db()
    assert part.coverage == after
