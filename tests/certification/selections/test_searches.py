import json

import pytest
from django.core.exceptions import ValidationError

from certification.contracts import consent
from certification.limits.models import Usage
from certification.runs.models import OPEN, Run
from certification.selections import adapters, searching, standing, testing
from portal.demo.examples.choices import CANDIDATES
from portal.demo.seeding import files_of
from tests.actors.integrators import (
    TABLE,
    WSDL,
    on_offer,
    required,
    searched,
    settled,
    upload,
    worked_off,
)
from tests.actors.providers import changed

ZEROS = "operation,a,b,result\nsum,0,0,0\nproduct,2,3,6\n"


def states(search):
    return [each.state for each in standing.standings_in(search)]


def test_the_calculator_is_found_and_settled_from_the_page(client, owner, shop, examples):
    on_offer(owner, examples)
    client.force_login(shop)
    form = {"specification": upload("calculator.wsdl", WSDL), "table": TABLE, "test": "on"}

    page = client.post("/searches/new/", form, follow=True)
    assert "Being tested" in page.text
    assert "sum: near-soft, conflictive" in page.text
    worked_off()

    candidate = page.context["search"].candidates.get()
    page = client.get(candidate.get_absolute_url())
    assert [row["passed"] for row in page.context["table"]] == [4, 2, 2, 3, 1, 1, 3, 1, 1]
    assert page.context["standing"].state == "suitable"
    assert "→ multiply(" in page.text
    assert candidate.calls == examples.calls("calculator") == Usage.objects.get().calls <= 12
    reduced = client.get(f"{candidate.get_absolute_url()}reduced.suite.yaml").getvalue()
    assert reduced.count(b"case:") == 4
    assert client.get(candidate.run.get_absolute_url()).status_code == 200


def test_a_bad_table_is_refused_with_its_line_and_nothing_given_is_lost(client, shop):
    client.force_login(shop)
    table = upload("mine.csv", b"operation,a,b,result\nsumm,1,2,3\n")

    page = client.post("/searches/new/", {"specification": upload("c.wsdl", WSDL), "file": table})

    assert "mine.csv:2" in page.text
    assert "Did you mean &#x27;sum&#x27;" in page.text
    assert "Kept: <code>mine.csv" in page.text
    again = {"kept": page.context["source"]["kept"].value(), "table": TABLE}
    assert client.post("/searches/new/", again).status_code == 302


def test_an_input_is_suggested_and_better_examples_then_confirm_it(client, owner, shop, examples):
    on_offer(owner, examples)
    candidate = settled(shop, table=ZEROS)
    client.force_login(shop)
    assert states(candidate.search) == ["unverified"]
    assert "Add one for <code>sum(" in client.get(candidate.get_absolute_url()).text

    changes, address = {"table": TABLE, "confirm": True}, f"/api/v1/searches/{candidate.search_id}/"
    assert client.patch(address, changes, "application/json").json()["examples"] == 7
    worked_off()

    confirmation = client.get(f"{address}best/").json()["selection"]["confirmation"]
    assert confirmation["passed"] == confirmation["cases"] > 7


def test_without_consent_it_is_matched_but_never_called(owner, shop, examples):
    on_offer(owner, examples, policy="ask")

    candidate = settled(shop)

    assert "has not agreed" in candidate.obstacle
    assert candidate.selection["operations"]["subtract"]["offers"][0]["explanation"]
    with pytest.raises(ValidationError, match="has not agreed"):
        testing.queue(candidate, shop)
    assert examples.calls("calculator") == 0


def test_consent_that_is_withdrawn_while_the_run_waits_stops_it(owner, shop, examples):
    service = on_offer(owner, examples)
    search = searched(shop)
    consent.set_offer(service, owner, "ask", False, 10)

    worked_off()

    assert (states(search), examples.calls("calculator")) == (["untested"], 0)


def test_the_integrators_word_makes_no_operation_safe(owner, shop, examples):
    files = [each for each in files_of(CANDIDATES["calculator"]) if each[0].endswith(".wsdl")]
    on_offer(owner, examples, files=files, side_effects=False)
    claims = ("audition.yaml", b"safe: [sum, product, subtract, divide]")

    candidate = settled(shop, reading=required(claims))

    assert (candidate.verdict, examples.calls("calculator")) == ("inconclusive", 0)
    assert "side effects" in candidate.reason


def test_a_private_interface_takes_part_only_with_consent_and_keeps_its_names(
    client, owner, shop, examples, django_capture_on_commit_callbacks
):
    service = on_offer(owner, examples, policy="ask", public_files=False)
    search = searched(shop, follows=True, confirm=True)
    assert not search.candidates.exists()

    with django_capture_on_commit_callbacks(execute=True):
        consent.set_offer(service, owner, "trials", False, 10)
    searching.repeat_due()
    worked_off()

    candidate = search.candidates.get()
    client.force_login(shop)
    told = [f"{root}/candidates/{candidate.id}/" for root in ("", "/api/v1")]
    told += [f"{root}/runs/{candidate.run_id}/" for root in ("", "/api/v1")]
    assert states(search) == ["suitable"]
    assert "multiply" in json.dumps(candidate.wrapper)
    assert not [each for each in told if "multiply" in client.get(each).text]
    with pytest.raises(ValidationError, match="private"):
        adapters.client(candidate, shop)


def test_a_new_release_is_tested_again_before_it_is_offered(owner, shop, examples):
    service = on_offer(owner, examples)
    search = settled(shop).search
    type(service).objects.filter(id=changed(service, release="2").id).update(status="listed")
    Run.objects.filter(OPEN).delete()
    assert (states(search), standing.best(search)) == (["outdated"], None)

    searching.repeat(search, shop)
    worked_off()

    assert standing.best(search).service == service


def test_deleting_a_search_stops_its_runs(owner, shop, examples):
    on_offer(owner, examples)

    searching.delete(searched(shop))

    assert Run.objects.get().summary == "Stopped, because the search was deleted."


def test_a_workbook_is_refused_with_advice_and_a_table_is_taken_by_the_api(client, shop):
    client.force_login(shop)

    def post(examples):
        given = {"files": upload("calculator.wsdl", WSDL), "examples": examples}
        return client.post("/api/v1/searches/", given)

    assert "Save the sheet as CSV" in post(upload("mine.xlsx", b"PK\x03\x04\xff\xfe")).text
    assert post(upload("mine.csv", TABLE.encode("utf-16"))).json()["examples"] == 7


def test_examples_and_credentials_are_changed_on_their_pages(client, owner, shop, examples):
    on_offer(owner, examples)
    candidate = settled(shop, table=ZEROS)
    edit, access = f"/searches/{candidate.search_id}/examples/", f"/candidates/{candidate.id}/"
    client.force_login(shop)
    assert "sum,0,0,0" in client.get(edit).text

    client.post(
        f"{access}credentials/", {"use-bearer": "on", "bearer": "my-token", "params": "p=a"}
    )
    client.post(edit, {"table": TABLE.replace("\n", "\r\n"), "test": "on"})
    worked_off()

    candidate.refresh_from_db()
    assert candidate.supplies == {"credentials": {"bearer": "my-token"}, "params": {"p": "a"}}
    assert (candidate.verdict, candidate.wrapper["sum"][0]) == ("passed", "add")
    assert "my-token" not in client.get(f"{access}credentials/").text + client.get(access).text
