import io
import json
import zipfile

import pytest

from certification.runs.models import Finding
from portal.network.policy import LOOPBACK
from portal.sandbox.jobs import Aborted
from registry.services.listing import set_status
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import auditioned, files, reading, submitted
from tests.frontend.browsing import words
from tests.samples.ledger import FILES

pytestmark = pytest.mark.usefixtures("signed_in")

PROJECT = b'<con:soapui-project name="Mine" xmlns:con="http://eviware.com/soapui/config"/>'


@pytest.fixture
def page_for(owner, examples):
    def path(upload):
        service = submitted(
            owner,
            examples.endpoint("postage"),
            read_upload(Upload(upload), LOOPBACK),
            public_files=True,
        )
        set_status(service, "listed")
        return f"{service.get_absolute_url()}specification/"

    return path


def test_a_rest_operation_shows_its_limits_its_recursion_and_its_errors(client, page_for):
    path = page_for(FILES)
    branches, statement = (words(client.get(f"{path}operations/{n}/")) for n in (1, 2))
    assert "GET /branches" in branches
    assert "name text 2 to 40 characters" in branches
    assert "staff whole number · optional From 1 to 500" in branches
    assert "branches list of Branch · optional Recursive" in branches
    assert '"path": "/statement"' in statement
    assert "Error 4XX Fields error text" in statement
    assert {client.get(f"{path}operations/{n}/").status_code for n in (0, 3)} == {404}


def test_a_soap_operation_shows_an_envelope_for_each_message(client, owner, examples):
    service = submitted(owner, examples.endpoint("library"), reading("library"))
    [number] = (e["number"] for e in service.specification.operations() if e["name"] == "borrow")
    messages = client.get(f"/api/v1/services/{service.id}/operations/{number}/").json()["messages"]
    assert [each["role"] for each in messages][:3] == ["request", "answer", "fault"]
    assert all("Envelope" in each["example"] and each["shape"] for each in messages)


def test_an_outline_is_kept_and_a_failure_to_read_one_is_told(client, page_for, monkeypatch):
    def aborted(*_arguments, **_limits):
        raise Aborted("took longer than 30 s")

    path = page_for(FILES)
    first = words(client.get(f"{path}operations/1/"))
    monkeypatch.setattr("registry.specifications.uploads.stream", aborted)
    assert words(client.get(f"{path}operations/1/")) == first
    assert "took longer than 30 s" in words(client.get(f"{path}operations/2/"))


def test_many_operations_are_paged_and_searched(client, page_for):
    get = {"summary": "<b>Bold</b><br />Next", "responses": {"204": {"description": ""}}}
    paths = {f"/thing{n}/part": {"get": get} for n in range(120)}
    document = {"openapi": "3.0.3", "info": {"title": "Big", "version": "1"}, "paths": paths}
    path = page_for([("big.json", json.dumps(document).encode())])
    assert words(client.get(path)).count("<b>Bold</b> Next") == 50
    assert words(client.get(path, {"q": "BOLD thing119/"})).count("<b>Bold</b>") == 1
    assert "No operation matches" in words(client.get(path, {"q": "\0"}))


def test_files_with_a_soapui_project_are_for_their_provider_alone(client, outsider, page_for):
    path = page_for(files("postage", ("project.xml", PROJECT)))
    archive = f"{path.rstrip('/')}.zip"
    assert client.get(archive).status_code == 200
    client.force_login(outsider)
    assert client.get(archive).status_code == 404
    assert "Download" not in words(client.get(path))


def test_a_file_that_came_along_unused_is_not_published(client, outsider, page_for):
    archive = page_for([*FILES, ("secrets.yaml", b"bearer: hush")]).rstrip("/") + ".zip"

    def names():
        return zipfile.ZipFile(io.BytesIO(client.get(archive).getvalue())).namelist()

    assert "secrets.yaml" in names()
    client.force_login(outsider)
    assert sorted(names()) == sorted(dict(FILES))


def test_every_kind_of_coverage_is_shown_and_a_should_finding_is_advice(client, owner, examples):
    run = auditioned(submitted(owner, examples.endpoint("files"), reading("files")))
    certificate = words(client.get(f"/certificates/{run.certificate.id}/"))
    assert all(kind in certificate for kind in ("States", "Transitions", "Requirements"))
    items = client.get(f"/api/v1/runs/{run.id}/coverage/").json()["results"]
    assert any(each["mark"].startswith("0/state/") for each in items)

    run.findings.all().delete()
    Finding.objects.create(run=run, number=1, level="should", message="Mind this.", steps=[])
    page = words(client.get(run.get_absolute_url()))
    assert "Findings0 Advice1" in page
    assert "does not fail the run Mind this." in page
    assert 'data-counts="Findings: 0. Advice: 1."' in client.get(run.get_absolute_url()).text
