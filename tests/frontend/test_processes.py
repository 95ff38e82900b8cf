"""The pages and the API of processes."""

import pytest
from lxml import html

from certification.processes import testing, uploading
from certification.processes.models import Process, ProcessJob
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.formats.bpel.reader import read_process
from registry.specifications.reading import Upload
from registry.specifications.uploads import zipped
from tests.actors.composers import SMALL_LOAN, conducted, loan_files, uploaded
from tests.frontend.browsing import chosen, errors, send, words

JSON = "application/json"
pytestmark = pytest.mark.usefixtures("signed_in")


def finished(answer):
    assert answer.status_code == 202, answer.json()
    return conducted(ProcessJob.objects.get(id=answer.json()["id"]))


def test_a_missing_import_is_named_and_what_was_given_is_kept(client):
    process, wsdl = loan_files()
    refused = send(client, [process], "/processes/new/", name="Loans")
    assert "loan.wsdl" in errors(refused)
    kept = dict(html.fromstring(refused.text).xpath("//form[@enctype]")[0].form_values())
    send(client, [wsdl], "/processes/new/", **kept)
    assert Process.objects.get(name="Loans").latest.contents() == loan_files()


def test_a_process_alone_takes_the_place_of_the_one_before(owner):
    folders = [("bpel/loan.bpel", loan_files()[0][1]), ("bpel/loan.wsdl", loan_files()[1][1])]
    archive = zipped([*folders, ("notes.txt", b"")])
    first = uploading.create(owner, uploading.read_upload(Upload([("loan.zip", archive)])))
    later = uploading.read_upload(Upload([("v2.bpel", loan_files(b"5")[0][1])]), first)
    assert sorted(dict(later.files)) == ["bpel/loan.wsdl", "bpel/v2.bpel", "notes.txt"]
    assert later.summary["changes"] == {"added": [], "removed": [], "changed": ["IsSmall"]}


def test_stored_cases_catch_a_change_and_are_never_overwritten(client, owner):
    first = uploaded(owner)
    process = f"/api/v1/processes/{first.process_id}/"
    finished(client.post(f"/api/v1/process-versions/{first.id}/generate/", {"aim": "branches"}))
    before = set(first.process.cases.values_list("name", "text"))
    second = client.post(f"{process}versions/", {"files": chosen(loan_files(b"9000")[:1])}).json()
    version = f"/api/v1/process-versions/{second['id']}/"
    assert finished(client.post(f"{version}generate/", {"aim": "changes"})).state == "finished"
    assert before < set(first.process.cases.values_list("name", "text"))

    job = finished(client.post(f"{version}run/", {"touched": True}, JSON))
    assert job.verdict == "failed"
    assert "The way at IsSmallthenelse" in words(client.get(job.get_absolute_url()))
    case = first.process.cases.get(name="a small loan")
    client.post(f"/api/v1/process-cases/{case.id}/accept/", {"version": second["id"]})
    assert finished(client.post(f"{version}run/", {"cases": [case.id]}, JSON)).verdict == "passed"
    history = client.get(f"/api/v1/process-cases/{case.id}/history/").json()["results"]
    assert [each["status"] for each in history] == ["passed", "failed"]


def test_a_case_is_edited_exported_deleted_and_imported(client, owner):
    version = uploaded(owner)
    case, cases = version.process.cases.get(), f"{version.get_absolute_url()}cases"
    broken = client.post(case.get_absolute_url(), {"text": SMALL_LOAN.replace("expect", "expcet")})
    assert "case:8: a case has no key 'expcet'" in words(broken)
    assert "Typed by Ada" in broken.text
    client.post(case.get_absolute_url(), {"text": SMALL_LOAN + "applies: {except: [1]}\n"})
    result = conducted(testing.run(version, owner)).results.get()
    assert result.details["reasons"] == ["it does not apply to version 1"]

    exported = client.get(f"{cases}.yaml").getvalue()
    assert b"status: skipped" in exported
    again = client.post(f"{cases}/import/", {"file": chosen([("c.yaml", exported)])}, follow=True)
    assert "has 'a small loan' already" in words(again)
    client.post(f"{cases}/delete/", {"cases": [case.id]})
    client.post(f"{cases}/import/", {"file": chosen([("c.yaml", exported)])})
    assert version.process.cases.exclude(id=case.id).get().data["applies"] == {"except": ["1"]}


def test_isolated_activities_give_a_process_that_calls_them_no_more(client, owner):
    version = uploaded(owner)
    api = f"/api/v1/process-versions/{version.id}/"
    refused = client.post(f"{api}isolations/", {"activity": "Assess", "values": "body: none"})
    assert "break the schema" in refused.text
    client.post(f"{api}isolations/", {"activity": "Assess", "values": "body: high"})
    client.post(f"{api}isolations/", {"activity": "Approve", "fault": "Unknown"})
    text = client.get(f"{version.get_absolute_url()}isolated.bpel").getvalue()
    process = read_process(Bundle([("loan.bpel", text), loan_files()[1]]))
    assert sorted(each.id for each in process.invokes) == ["Release", "Reserve"]
    assert b">high<" in text


def test_an_activity_is_isolated_and_restored_on_its_page(client, owner):
    version = uploaded(owner)
    number = [each["id"] for each in version.summary["activities"]].index("Approve") + 1
    page = f"{version.get_absolute_url()}activities/{number}/"
    offered = client.get(page).context["isolate"]["values"].value()
    as_a_browser_sends_it = {"do": "isolate", "isolate-values": offered.replace("\n", "\r\n")}
    client.post(page, as_a_browser_sends_it | {"isolate-fault": "Unknown"})
    assert list(version.isolations.values_list("fault", "values")) == [("Unknown", "")]

    refused = client.post(page, {"do": "isolate", "isolate-values": "bdoy: true"})
    assert "bdoy is not a known field" in words(refused)
    assert version.isolations.get().fault == "Unknown"
    client.post(page, {"do": "restore"})
    assert not version.isolations.exists()
