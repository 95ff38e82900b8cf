"""What a subscriber's own suite can and cannot make the portal send."""

import pytest

from certification.contracts import consent, trials
from certification.facets import matrix
from certification.runs.conduct import conduct
from portal.network.policy import LOOPBACK
from registry.services.models import Status
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.contractors import checked, drafted, proposed
from tests.actors.providers import submitted
from tests.support.servers import serve

INTERFACE = b"""
openapi: 3.0.3
info: {title: Notes, version: '1'}
paths:
  /note:
    get:
      operationId: read
      parameters: [{name: account, in: query, required: true, schema: {type: string}}]
      responses: {'204': {description: Read}}
"""
MANIFEST = b"inputs: {read: {account: the-providers-own}}"


@pytest.fixture
def calls():
    return []


@pytest.fixture
def notes(owner, calls):
    with serve(lambda call: calls.append(call) or (204, "", "")) as url:
        reading = read_upload(
            Upload([("notes.yaml", INTERFACE), ("audition.yaml", MANIFEST)]), LOOPBACK
        )
        service = submitted(owner, url, reading, side_effects=False)
        service.runs.all().delete()
        service.status = Status.LISTED
        service.save()
        consent.set_offer(service, owner, "open", False, 10)
        yield service


def suite_of(user, service, step):
    text = f"{{suite: Own, cases: [{{case: one, steps: [{step}]}}]}}"
    return service.suites.create(owner=user.organisation, name="Own", text=text)


def tried(service, user, suite):
    return trials.try_contract(drafted(service, user, suites=[str(suite.id)]), user)


def test_the_providers_working_values_are_lent_to_no_subscriber(notes, shop, calls):
    suite = suite_of(shop, notes, "{call: read}")
    conduct(tried(notes, shop, suite).id)
    conduct(matrix.compare(notes, shop)[0].id)
    proposed(notes, shop)
    checked()
    assert ["providers" in call.path for call in calls] == [False] * 3


def test_a_header_cannot_turn_a_safe_call_into_another(notes, shop, calls):
    suite = suite_of(shop, notes, "{call: read, headers: {X-HTTP-Method-Override: DELETE}}")
    conduct((run := tried(notes, shop, suite)).id)
    run.refresh_from_db()
    assert (calls, run.verdict) == ([], "inconclusive")
    assert "may select another operation" in run.coverage.get(kind="case").reason


def test_a_header_cannot_send_a_call_to_another_host(notes, shop, calls):
    suite = suite_of(shop, notes, "{call: read, headers: {Host: other.test, X-Tenant: a}}")
    conduct(tried(notes, shop, suite).id)
    assert notes.endpoint.endswith(calls[0].headers["Host"])
    assert calls[0].headers["X-Tenant"] == "a"
