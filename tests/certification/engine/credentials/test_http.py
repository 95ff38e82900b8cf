import json
from base64 import b64encode
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from certification.engine.credentials.reading import read_credentials
from certification.engine.credentials.signer import CredentialError, Signer
from certification.engine.options import Options
from portal.network.messages import Request
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.files.fetching import bundle_from_url
from registry.descriptions.specification import read_specification
from tests.certification.engine.credentials.support import OK, answer, guarded, openapi
from tests.support.servers import serve

SECRET = "Zq7/x&y<Wm+9"
BASIC = b64encode(f"ann:{SECRET}".encode()).decode()


def api_key(place):
    return {"api_key": {"in": place, "name": "key", "value": SECRET}}


def signer_of(credentials):
    given = credentials and read_credentials(credentials)
    return Signer(Options(endpoint="http://127.0.0.1:1/v1", policy=LOOPBACK, credentials=given))


def keys_in(call, place):
    if place == "query":
        return parse_qs(urlsplit(call.path).query, keep_blank_values=True).get("key")
    if place == "header":
        return call.headers.get_all("key")
    return [each[4:] for each in call.headers["Cookie"].split("; ") if each.startswith("key=")]


@pytest.mark.parametrize(
    ("credentials", "header"),
    [
        ({"basic": {"username": "ann", "password": SECRET}}, f"Basic {BASIC}"),
        ({"bearer": SECRET}, f"Bearer {SECRET}"),
        ({"bearer": f"Bearer {SECRET}\n"}, f"Bearer {SECRET}"),
    ],
)
def test_a_guarded_service_passes_only_with_its_credentials(run, credentials, header):
    with serve(guarded(lambda call: call.headers["Authorization"] == header)) as url:
        without, with_them = run(url, None), run(url, credentials)
    assert (without.status, without.report["findings"]) == (3, [])
    assert with_them.status == 0


@pytest.mark.parametrize("place", ["header", "query", "cookie"])
def test_an_api_key_replaces_every_generated_input_of_its_name(run, place):
    declared = {"name": "key", "in": place, "required": True, "schema": {"type": "string"}}
    seen = []

    def service(call):
        seen.append(keys_in(call, place))
        return *answer(call), {"Set-Cookie": "session=1"}

    with serve(service) as url:
        outcome = run(url, api_key(place), interface=openapi(declared))
    assert outcome.status == 0
    assert len(seen) > 2
    assert all(each == [SECRET] for each in seen)


def test_a_service_is_not_blamed_for_a_flaw_that_the_key_overwrote(run):
    schema = {"type": "string", "maxLength": 30}
    declared = {"name": "key", "in": "header", "required": True, "schema": schema}
    with serve(lambda _call: OK) as url:
        findings = run(url, api_key("header"), interface=openapi(declared)).report["findings"]
    assert findings
    assert all(": page " in each["message"] for each in findings)


def test_the_inputs_that_credentials_fill_are_named():
    declared = [{"name": "KEY", "in": place, "schema": {}} for place in ("header", "cookie")]
    interface = read_specification(Bundle([("a.json", openapi(*declared).encode())])).interface
    operation = interface.operations["listNotes"]
    [(field,)] = signer_of(api_key("header")).supplied(operation)
    assert operation.inputs.parameters[field].location == "header"
    assert signer_of(api_key("cookie")).supplied(operation) == []


@pytest.mark.parametrize(
    "credentials",
    [{"basic": {"username": "ann", "password": SECRET}}, {"bearer": SECRET}, api_key("query")],
)
def test_a_secret_that_the_service_echoes_is_in_no_report(run, credentials):
    def echo(call):
        said = f"{call.headers['Authorization']} {call.path} {json.dumps(SECRET)} {quote(SECRET)}"
        return 500, "text/plain", said, {"X-Echo": said}

    with serve(echo) as url:
        outcome = run(url, credentials)
    assert outcome.status == 1
    assert "•••" in outcome.report["findings"][0]["steps"][0]["exchange"]["response_body"]
    assert not [scrap for scrap in ("Zq", "Wm+", "Wm%", BASIC[:12]) if scrap in outcome.told]


def test_credentials_are_not_put_on_a_request_to_another_origin():
    with pytest.raises(CredentialError, match="are for http"):
        signer_of({"bearer": SECRET}).sign(Request("GET", "http://127.0.0.1:2/v1"))


def test_without_credentials_there_is_nothing_to_do():
    signer, event = signer_of(None), ["any"]
    assert (signer.is_active, signer.tls) == (False, None)
    assert signer.masked(event) is event


def test_a_guarded_document_is_fetched_with_the_endpoints_credentials(run):
    def service(call):
        if call.headers["Authorization"] != f"Bearer {SECRET}":
            return 401, "", ""
        return (
            (200, "application/json", openapi()) if call.path == "/openapi.json" else answer(call)
        )

    with serve(service) as url:
        assert run(url, {"bearer": SECRET}, source=f"{url}/openapi.json").status == 0


def test_a_key_that_a_redirect_repeats_is_not_stored():
    def service(call):
        if call.path.startswith("/doc?"):
            return 301, "", "", {"Location": call.path.replace("?", "/?")}
        return (200, "", openapi()) if keys_in(call, "query") == [SECRET] else (401, "", "")

    with serve(service) as url:
        given = read_credentials(api_key("query"))
        signer = Signer(Options(endpoint=url, policy=LOOPBACK, credentials=given))
        bundle = bundle_from_url(f"{url}/doc?v=1", LOOPBACK, authorise=signer.authorise)
    assert bundle.given == (f"{url}/doc/?v=1",)
    assert "Zq7" not in str(bundle.files)


def test_a_document_elsewhere_is_fetched_without_them(run):
    seen = []

    def publisher(call):
        seen.append(call.headers["Authorization"])
        return 200, "application/json", openapi()

    with serve(answer) as url, serve(publisher) as elsewhere:
        assert run(url, {"bearer": SECRET}, source=elsewhere).status == 0
    assert seen == [None]
