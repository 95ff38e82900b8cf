import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from rest_framework.test import APIClient

from certification.runs.conduct import conduct
from portal.accounts.tokens import issue_token, revoke_token
from tests.actors.providers import SUITE_WITH_PARAMETER, files


@pytest.fixture
def api(owner):
    token = issue_token(owner, "CI")
    return APIClient(enforce_csrf_checks=True, HTTP_AUTHORIZATION=f"Bearer {token}")


def submit(api, upload, **fields):
    chosen = [SimpleUploadedFile(*each) for each in upload]
    return api.post("/api/v1/services/", {"files": chosen, **fields})


def test_a_program_submits_reads_the_finding_fixes_and_gets_its_certificate(api, examples):
    upload = files("postage", ("own.yaml", SUITE_WITH_PARAMETER))
    endpoint, params = examples.endpoint("postage-overcharges"), json.dumps({"zone": "europe"})
    created = submit(api, upload, endpoint=endpoint, params=params, side_effects=True)
    assert (created.status_code, created.json()["status"]) == (201, "pending")
    service = f"/api/v1/services/{created.json()['id']}/"
    assert api.get(f"{service}proof/").json()["needed"] is False

    [run] = api.get(f"{service}runs/").json()["results"]
    conduct(run["id"])
    finding = api.get(f"/api/v1/runs/{run['id']}/findings/").json()["results"][0]
    assert (finding["requirement"], finding["steps"][-1]["exchange"]["status"]) == ("POST-2", 200)
    assert api.get(service).json()["status"] == "denied"

    assert api.patch(service, {"endpoint": examples.endpoint("postage")}).json()["side_effects"]
    run = api.post(f"{service}runs/").json()
    conduct(run["id"])
    certificate = api.get(f"/api/v1/runs/{run['id']}/").json()["certificate"]
    [listed] = APIClient().get("/api/v1/services/?q=postage").json()["results"]
    assert listed["certificate"] == certificate is not None


@pytest.mark.parametrize(
    ("upload", "fields", "field", "words"),
    [
        (files(), {"endpoint": "nowhere"}, "endpoint", "starts with http://"),
        (files(), {"params": "[1]"}, "params", "Expected a dictionary"),
        (files(), {"params": '{"key": "x"}'}, "params", "no parameter 'key'"),
        ([("a.wsdl", b"<a>\n</b>")], {}, "files", "a.wsdl:2"),
        ([], {}, "files", "required"),
    ],
)
def test_a_wrong_submission_is_told_by_field(api, examples, upload, fields, field, words):
    response = submit(api, upload, **{"endpoint": examples.endpoint("postage"), **fields})
    assert response.status_code == 400
    assert words in response.json()[field][0]


def test_a_revoked_token_stops_working(api, owner):
    assert api.get("/api/v1/runs/").status_code == 200
    revoke_token(owner, owner.tokens.get())
    assert api.get("/api/v1/runs/").status_code == 401


def test_the_schema_is_valid_and_public(db, client, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "/api/v1/certificates/" in client.get("/api/v1/schema/?format=json").json()["paths"]
