import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from lxml import etree

from certification.contracts import consent
from certification.engine.bindings.serving import Reply
from certification.engine.mock.host import Host
from certification.limits.models import Usage
from certification.selections import adapters, testing
from registry.services.models import Service
from tests.actors.integrators import WSDL, on_offer, settled

NAMESPACE = etree.fromstring(WSDL).get("targetNamespace")
PRODUCT = (
    '<e:Envelope xmlns:e="http://schemas.xmlsoap.org/soap/envelope/"><e:Body>'
    f'<product xmlns="{NAMESPACE}"><a>6</a><b>7</b></product></e:Body></e:Envelope>'
)
THEIRS, OURS = "providers-own-token", "integrators-token"


@pytest.fixture
def heard():
    return []


@pytest.fixture
def candidate(owner, shop, examples, heard):
    def respond(method, target, headers, body):
        heard.append({name.lower(): each for name, each in headers.items()})
        reply = examples.post("calculator", body, "")
        return Reply(reply.status, [("Content-Type", reply.content_type)], reply.body)

    with Host(respond) as host:
        on_offer(
            owner,
            examples,
            endpoint=f"{host.address}/?key=in-the-query",
            credentials={"bearer": THEIRS},
        )
        yield settled(shop)


@contextmanager
def served(candidate, user):
    adapters.serve(candidate, user)
    try:
        yield urlsplit(candidate.adapter_address).path
    finally:
        adapters.withdraw(candidate, user)  # which ends its child


def test_the_downloaded_client_passes_its_suite_and_holds_no_secret(candidate, shop, tmp_path):
    testing.supply(candidate, {"bearer": OURS})
    (tmp_path / "client.py").write_text(source := adapters.client(candidate, shop))

    ran = subprocess.run([sys.executable, tmp_path / "client.py"], capture_output=True, text=True)

    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert not [each for each in (THEIRS, OURS, "in-the-query") if each in source]


def test_the_served_adapter_sends_only_the_integrators_credentials_while_it_may(
    client, candidate, owner, shop, heard
):
    def call(body=PRODUCT):
        return client.post(path, body, "text/xml", headers={"Authorization": "Bearer callers"})

    with served(candidate, shop) as path:
        answer = call()
        assert ">42" in answer.text
        assert answer["Content-Security-Policy"].startswith("sandbox")
        assert not any("authorization" in each for each in heard)
        assert sum(each.calls for each in Usage.objects.all()) == len(heard)

        testing.supply(candidate, {"bearer": OURS})
        assert call().status_code == 200
        assert heard[-1]["authorization"] == f"Bearer {OURS}"

        heard.clear()
        assert call(PRODUCT.replace("product", "multiply")).status_code == 500
        assert path in client.get(f"{path}?wsdl").text
        consent.set_offer(Service.objects.get(), owner, "ask", False, 10)
        assert call().status_code == 403
    assert (call().status_code, heard) == (404, [])
