"""The hosted mock and the measuring of strength."""

from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from certification.engine.bindings.serving import Reply
from certification.jobs import queue
from certification.jobs.conduct import conduct
from certification.mocks import hosting, measuring
from certification.mocks.models import HostedMock, Measurement
from frontend.endpoints.hosted import inert
from portal.network.policy import LOOPBACK
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import auditioned, changed, reading, submitted
from tests.frontend.browsing import words
from tests.registry.descriptions.formats.wsdl.samples import envelope, wsdl
from tests.samples.ledger import FILES
from tests.support.servers import serve

pytestmark = pytest.mark.usefixtures("short_auditions")

OPEN = envelope('<open xmlns="urn:audition:examples:files"><mode>read</mode></open>')


@pytest.fixture
def service(owner, examples, signed_in):
    yield submitted(owner, examples.endpoint("files"), reading("files"))
    for mock in HostedMock.objects.all():
        hosting.move(mock.specification)  # which ends its child


def mock_path(client, service, method="get"):
    answer = getattr(client, method)(f"/api/v1/services/{service.id}/mock/")
    return urlsplit(answer.json()["address"]).path


def test_the_mock_keeps_its_state_until_it_gets_a_new_address(client, service):
    path = mock_path(client, service)
    assert path in words(client.get(f"{service.get_absolute_url()}specification/mock/"))
    first, second = (client.post(path, OPEN, "text/xml") for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 500)
    assert "not allowed in state 'reading'" in second["Audition-Reason"]
    document = client.get(f"{path}?wsdl")
    assert path in document.text
    assert document["Content-Security-Policy"].startswith("sandbox;")

    moved = mock_path(client, service, "post")
    assert [client.post(each, OPEN, "text/xml").status_code for each in (path, moved)] == [404, 200]
    changed(service, read_upload(Upload(FILES), LOOPBACK))
    assert client.post(moved, OPEN, "text/xml").status_code == 404
    rest = client.get(f"{mock_path(client, service)}/branches")
    assert (rest.status_code, rest["Content-Type"]) == (200, "application/json")


def test_no_mock_wakes_past_the_limit(client, service, monkeypatch):
    monkeypatch.setattr(hosting, "MOST_OF_AN_OWNER", 0)
    assert client.post(mock_path(client, service), OPEN, "text/xml").status_code == 503


@pytest.mark.parametrize(
    "kind", ["text/html", "image/svg+xml", "application/xhtml+xml", "text/plain;a=b,text/html"]
)
def test_an_answer_is_never_a_page_a_cookie_or_a_redirect(kind):
    headers = ["Set-Cookie", "Refresh", "Location", "X-Accel-Redirect", "Content-Disposition"]
    lines = [("Content-Type", kind), ("ETag", "7"), *((name, "inline") for name in headers)]
    response = inert(Reply(302, lines, b"<script></script>"))
    assert (response["Content-Type"], response["ETag"]) == ("application/octet-stream", "7")
    assert "inline" not in response.headers.values()
    assert response["Content-Disposition"] == "attachment"


def test_a_mock_is_no_endpoint_for_a_service(owner, examples):
    with pytest.raises(ValidationError, match="hosted mock, which cannot be certified"):
        submitted(owner, f"http://127.0.0.1:{examples.port}/mocks/%61udition-{'0' * 32}")


def test_a_mock_behind_another_address_earns_no_certificate(owner):
    upload = [("echo.wsdl", wsdl().encode()), ("audition.yaml", b"safe: [echo]")]
    with serve(lambda call: (200, "text/xml\r\nAudition-Mock: true", call.body)) as url:
        found = read_upload(Upload(upload), LOOPBACK)
        run = auditioned(submitted(owner, url, found, side_effects=False))
    assert (run.verdict, run.service.status) == ("inconclusive", "pending")
    assert "hosted mock" in run.summary


def test_strength_is_measured_once_and_shows_its_survivors(client, owner, examples, signed_in):
    service = submitted(owner, examples.endpoint("postage"))
    page = f"{service.get_absolute_url()}specification/strength/"
    assert "Queued" in words(client.post(page, follow=True))
    conduct(Measurement.objects.get().id)
    told = client.post(f"/api/v1/services/{service.id}/strength/").json()
    score, survivors = told["result"]["scores"]["suites"], told["result"]["survivors"]
    assert score["of"] - score["caught"] == len(survivors) > 0
    shown = words(client.get(page))
    assert f"{score['caught']} of {score['of']}" in shown
    assert survivors[0]["description"] in shown
    assert examples.calls("postage") == 0


def test_a_measurement_that_keeps_losing_its_worker_says_so_and_can_be_asked_for_again(service):
    measuring.request_measurement(service.specification)
    Measurement.objects.update(
        state="running", interruptions=2, due_at=timezone.now() - timedelta(seconds=1)
    )
    queue.recover()
    assert "lost its worker" in Measurement.objects.get().failure
    assert measuring.request_measurement(service.specification).state == "queued"
