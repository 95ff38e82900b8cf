"""A client of a service that names what it makes in a Location header, and counts from today."""

import json
from datetime import date, timedelta
from urllib.parse import urljoin
from uuid import uuid4

import pytest
import yaml

from certification.engine.bindings.serving import Incoming
from certification.engine.recording.relay import relay
from certification.engine.recording.traffic import record_traffic
from tests.certification.engine.recording.support import options_for, replayed, specification_of
from tests.support.servers import serve

PROXY = "http://127.0.0.1:1/proxy"
CLINIC = {
    "clinic.yaml": """
openapi: 3.0.3
info: {title: Clinic, version: '1'}
paths:
  /patients:
    post:
      operationId: admit
      requestBody:
        required: true
        content:
          application/json: {schema: {required: [born], properties: {born: {type: string}}}}
      responses: {'201': {description: Admitted}, '422': {description: Refused}}
  /patients/{id}:
    get:
      operationId: read
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        '200':
          description: Figures
          content: {application/json: {schema: {additionalProperties: {type: integer}}}}
"""
}


class Clinic:
    def __init__(self, days=0, ward=7, header="Location"):
        self.today, self.patients = date.today() + timedelta(days), {}
        self.ward, self.header = ward, header

    def __call__(self, call):
        if call.method == "GET":
            days = (self.today - self.patients[call.path.rpartition("/")[2]]).days
            figures = {"age": days // 365, "ward": self.ward}
            return 200, "application/json", json.dumps(figures)
        if not (born := json.loads(call.body).get("born")):
            return 422, "", ""
        self.patients[made := str(uuid4())] = date.fromisoformat(born)
        return 201, "", "", {self.header: f"/v1/patients/{made}"}


@pytest.fixture(scope="module")
def suite():
    with serve(Clinic()) as host:
        options, kind = options_for(f"{host}/v1"), {"Content-Type": "application/json"}
        body = b'{"born": "1980-03-04"}'
        reply, made = relay(options, Incoming("POST", "/patients", kind, body), PROXY)
        target = urljoin(PROXY, dict(reply.headers)["Location"]).removeprefix(PROXY)
        calls = Incoming("GET", target, {}, b""), Incoming("POST", "/patients", kind, b"{}")
        passages = [made, *(relay(options, each, PROXY)[1] for each in calls)]
        *_, last = record_traffic(specification_of(CLINIC), options, passages, replays=1)
    return last.text


def report_on(clinic, suite, **options):
    with serve(clinic) as host:
        return replayed(CLINIC, suite, f"{host}/v1", **options)


def test_it_passes_on_a_restarted_service_a_year_later(suite):
    cases = [each["steps"] for each in yaml.safe_load(suite)["cases"]]
    assert [[step.get("fault") for step in steps] for steps in cases] == [[None, None], ["422"]]
    assert cases[0][1]["ignore"] == {"result.age": "follows the clock"}
    assert report_on(Clinic(days=400), suite).verdict == "passed"


def test_the_soft_check_compares_the_fields_of_a_map(suite):
    [finding] = report_on(Clinic(ward=8), suite, mode="soft").findings
    assert "result.ward is 8, expected 7" in finding.message


def test_a_location_header_that_has_gone_is_a_finding(suite):
    findings = report_on(Clinic(header="X-Elsewhere"), suite).findings
    assert "it has no Location header" in findings[0].message
