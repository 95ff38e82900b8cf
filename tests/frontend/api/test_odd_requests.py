import json
from base64 import b64encode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.actors.members import api_of
from tests.actors.providers import submitted

DEEP = "[" * 100_000


@pytest.fixture
def api(owner):
    return api_of(owner)


@pytest.fixture
def service(owner, examples):
    return f"/api/v1/services/{submitted(owner, examples.endpoint('postage')).id}/"


def refusal(response):
    assert response.status_code == 400
    return response.json()


@pytest.mark.parametrize(
    ("body", "words"),
    [(DEEP, "nested too deeply"), (" " * (3 << 20), "may hold 2.5 MB")],
    ids=["deep", "large"],
)
def test_json_past_a_limit_is_refused_in_json(api, body, words):
    response = api.post("/api/v1/tokens/", body, content_type="application/json")
    assert words in refusal(response)["detail"]


def test_so_is_a_form_with_deep_json_or_too_many_fields(api):
    assert "too deeply" in refusal(api.post("/api/v1/services/", {"params": DEEP}))["detail"]
    crowded = api.post("/api/v1/tokens/", {"scopes": ["read"] * 1001})
    assert "1,000 form fields" in refusal(crowded)["detail"]


@pytest.mark.parametrize("key", ["a\0.yaml", "\ud800"], ids=["NUL", "surrogate"])
def test_a_key_that_no_database_can_hold_is_refused(api, service, key):
    body = json.dumps({"texts": {key: "a: b"}})
    response = api.patch(f"{service}sources/", body, content_type="application/json")
    assert refusal(response) == {"texts": [f"The key {key!a} holds an invalid character."]}


def test_a_refusal_can_quote_half_a_surrogate_pair(api):
    body = json.dumps({"role": "\ud800"})
    response = api.post("/api/v1/invitations/", body, content_type="application/json")
    assert refusal(response) == {"role": ['"?" is not a valid choice.']}


def test_a_file_name_that_no_zip_can_hold_is_refused(api, service):
    name = "a" * 70_000
    upload = {"files": [SimpleUploadedFile("a.wsdl", b"<a/>")], "paths": [name]}
    assert "at most 4,000 characters" in refusal(api.patch(service, upload))["files"][0]
    edit = api.patch(f"{service}sources/", {"texts": {name: "a: b"}}, format="json")
    assert "at most 4,000 characters" in refusal(edit)["non_field_errors"][0]


@pytest.mark.parametrize("log", ["audit", "runs", "checks"])
def test_a_cursor_that_the_portal_never_gave_is_not_found(api, log):
    response = api.get(f"/api/v1/{log}/", {"cursor": b64encode(b"p=x").decode()})
    assert (response.status_code, response.json()) == (404, {"detail": "Invalid cursor"})


def test_a_client_may_accept_only_the_type_that_a_download_has(api, service):
    response = api.get(f"{service}files/", HTTP_ACCEPT="application/zip")
    assert (response.status_code, response["Content-Type"]) == (200, "application/zip")
