import json
import re

import pytest
from lxml import html

from certification.runs.conduct import conduct
from portal.network.policy import LOOPBACK
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import auditioned, changed, submitted
from tests.frontend.browsing import words
from tests.samples.ledger import ACCOUNT, DOCUMENT, FILES, KEY, ledger
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("signed_in")


@pytest.fixture
def service(owner):
    credentials = {"api_key": {"name": "X-Key", "value": KEY}}
    with serve(ledger) as url:
        yield submitted(owner, url, read_upload(Upload(FILES), LOOPBACK), credentials=credentials)


def fill(client, run, **typed):
    """Posts the run's form, with the fields of these labels changed."""
    page, data = html.fromstring(client.get(run.get_absolute_url()).text), {}
    for field in page.xpath("//input[@form='values'] | //textarea[@form='values']"):
        label = "pasted" if field.tag == "textarea" else field.label.text
        data[field.name] = typed.get(label, field.value or "")
    return client.post(f"{run.get_absolute_url()}values/", data)


def supply(client, service, operation, values):
    given = {"operation": operation, "values": values}
    return client.post(f"/api/v1/services/{service.id}/inputs/", given, "application/json")


def test_a_refused_operation_is_listed_and_passes_with_the_providers_value(client, service):
    run = auditioned(service)
    assert re.search(
        r"last refusal getStatement\(.*No such account", words(client.get(run.get_absolute_url()))
    )
    assert client.get(f"/api/v1/runs/{run.id}/").json()["needs_values"] == ["getStatement"]

    refused = fill(client, run, account="far too long for it")
    assert "account is longer than its maximum length of 12" in words(refused)
    assert 'value="far too long for it"' in refused.text

    accepted = fill(client, run, account=ACCOUNT)
    second = service.runs.get(number=2)
    assert accepted.url == second.get_absolute_url()
    conduct(second.id)
    service.refresh_from_db()
    assert service.status == "listed"
    assert ACCOUNT not in service.sealed_inputs
    assert ACCOUNT in client.get(service.get_absolute_url()).text
    assert ACCOUNT not in type(client)().get(service.get_absolute_url()).text

    client.post(f"{service.get_absolute_url()}forget/", {"operation": "getStatement"})
    assert auditioned(service).verdict == "inconclusive"


@pytest.mark.parametrize("status", [401, 403, 404])
def test_values_are_asked_for_after_any_refusal_but_only_where_there_is_input(
    client, owner, status
):
    with serve(lambda call: (status, "application/json", '{"error": "Wrong PIN."}')) as url:
        run = auditioned(submitted(owner, url, read_upload(Upload(FILES), LOOPBACK)))
    page = html.fromstring(client.get(run.get_absolute_url()).text)
    assert page.xpath("//article[.//textarea]/@aria-label") == ["getStatement"]
    assert client.get(f"/api/v1/runs/{run.id}/").json()["needs_values"] == ["getStatement"]


def test_the_verdict_asks_for_unbound_labels_before_working_values(client, service):
    sketch = ("sketch.puml", b"@startuml\n[*] --> ready\nready --> ready : look\n@enduml\n")
    service = changed(service, read_upload(Upload([*FILES, sketch]), LOOPBACK))
    page = words(client.get(auditioned(service).get_absolute_url()))
    assert "Operations that never succeeded" in page
    assert "Close the protocol's gaps first" in page
    assert "Give working values" not in page


def test_values_left_as_they_were_sent_are_not_fixed(client, service):
    assert fill(client, auditioned(service)).status_code == 302
    service.refresh_from_db()
    assert service.inputs == {}


@pytest.mark.parametrize(
    "pasted",
    [{"account": "=1+1"}, {"method": "GET", "path": "/statement", "query": {"account": "=1+1"}}],
)
def test_a_pasted_request_gives_its_values_as_text(client, service, pasted):
    fill(client, auditioned(service), pasted=json.dumps(pasted))
    assert auditioned(service).doubts[0]["steps"][-1]["inputs"] == {"account": "=1+1"}


@pytest.mark.parametrize(
    ("operation", "values", "message"),
    [
        ("getStatment", "{}", "Did you mean 'getStatement'"),
        ("getStatement", '{"acount": "1"}', "Did you mean 'account'"),
        ("getStatement", '{"account": ', "not JSON"),
        ("getStatement", "[1]", "Give an object"),
        ("getStatement", '{"account": null}', "account is missing"),
        ("getStatement", '{"method": "GET", "path": "/branches"}', "request for getStatement"),
        pytest.param("getStatement", "[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_unfit_values_are_refused_with_the_cause(client, service, operation, values, message):
    assert message in supply(client, service, operation, values).json()["values"][0]


def test_values_that_a_new_specification_has_outgrown_are_left_out_with_a_note(client, service):
    supply(client, service, "getStatement", json.dumps({"account": ACCOUNT}))
    stricter = [("openapi.yaml", DOCUMENT.replace(b"maxLength: 12", b"maxLength: 4")), FILES[1]]
    run = auditioned(changed(service, read_upload(Upload(stricter), LOOPBACK)))
    assert "values for getStatement were not used" in run.notes[0]


def test_an_operations_example_envelope_can_be_pasted(client, owner, examples):
    service = submitted(owner, examples.endpoint("postage"))
    path = f"/api/v1/services/{service.id}/"
    [entry] = client.get(f"{path}operations/?q=quote").json()["results"][:1]
    envelope = client.get(f"{path}operations/{entry['number']}/").json()["messages"][0]["example"]
    header = '<soap:Header><x:Trace xmlns:x="urn:x">1</x:Trace></soap:Header><soap:Body>'
    assert "<soap:Body>" in envelope
    envelope = envelope.replace("<soap:Body>", header)
    assert supply(client, service, entry["name"], envelope).status_code == 204
    assert "grams" in client.get(f"{path}inputs/").json()["results"][0]["values"]
    for wrong, message in [(envelope.replace("grams", "gram"), "gram"), (envelope[:-30], "whole")]:
        assert message in supply(client, service, entry["name"], wrong).json()["values"][0]
