from certification.selections import applications, searching
from certification.selections.veiling import WITHHELD
from portal.demo.examples.choices import AGENCY
from portal.demo.seeding import files_in
from registry.specifications.uploads import zipped
from tests.actors.integrators import agency, on_offer, upload, worked_off

FILE = "agency.application.yaml"


def edited(old, new):
    files = dict(files_in(AGENCY))
    return list((files | {FILE: files[FILE].replace(old, new)}).items())


def test_a_broken_application_is_refused_with_its_line(client, shop):
    client.force_login(shop)
    archive = upload("agency.zip", zipped(edited(b"to: hotel", b"to: hostel")))

    page = client.post("/applications/new/", {"specification": archive})

    assert f"{FILE}:10" in page.text
    assert "Choose the application" in client.post("/applications/new/").text


def test_new_files_keep_each_look_up_and_outdate_its_log(client, owner, shop, examples):
    on_offer(owner, examples, "lodging-enquiries")
    application = applications.upload(shop, [("agency.zip", agency())])
    applications.search_for_all(application, shop)
    before = applications.components_of(application)[0]
    assert before.counts == {"unsuitable": 1}

    applications.replace_files(application, edited(b"Travel agency", b"<b>Agency</b>"))

    after = applications.components_of(application)[0]
    assert (after.search, after.counts, after.search.is_due) == (
        before.search,
        {"outdated": 1},
        True,
    )
    client.force_login(shop)
    page = client.get(application.get_absolute_url()).text
    assert "is-unfilled" in page
    assert "<b>" not in page
    assert examples.calls("lodging-enquiries") == 0


def test_a_private_services_answers_are_not_quoted(owner, shop, examples):
    on_offer(owner, examples, "lodging-crashes-on-leap-days", public_files=False)
    hotel = applications.upload(shop, [("agency.zip", agency())]).searches.get(name="hotel")

    searching.repeat(hotel, shop)
    worked_off()

    found = hotel.candidates.get()
    assert (found.verdict, found.step) == ("failed", 2)
    assert found.reason == found.run.summary == WITHHELD
    assert "-02-29" in found.story[-1]
    assert "->" not in str([found.story, found.cases])
