from contextlib import closing
from http.client import HTTPConnection

import pytest
import requests

from portal.demo.examples import soap
from portal.demo.examples.host import ExampleHost


def test_calls_are_counted_for_each_example(examples, connect):
    connect("postage").zones()
    assert (examples.calls("postage"), examples.calls("library")) == (1, 0)


def test_a_switch_puts_another_service_at_the_same_endpoint(examples, connect):
    postage = connect("postage-overcharges")
    examples.switch("postage-overcharges", "postage")
    assert postage.quote("europe", [{"grams": 1000}]).total == 4


def test_a_published_file_is_served_and_nothing_else(examples):
    examples.serve_file("/.well-known/proof", "token")
    base = f"http://127.0.0.1:{examples.port}"
    assert requests.get(f"{base}/.well-known/proof", timeout=10).text == "token"
    assert requests.get(f"{base}/other", timeout=10).status_code == 404
    assert requests.post(f"{base}/other", b"<a/>", timeout=10).status_code == 404


@pytest.mark.parametrize(("length", "status"), [("-1", 411), ("999999999", 413)])
def test_a_request_of_no_fit_length_is_refused_unread(examples, length, status):
    with closing(HTTPConnection("127.0.0.1", examples.port)) as connection:
        connection.request("POST", "/library", headers={"Content-Length": length})
        assert connection.getresponse().status == status


def test_a_host_closes_its_connections_and_frees_its_port():
    with requests.Session() as session:
        with ExampleHost() as first:
            session.post(first.endpoint("library"), b"<a/>", timeout=10)
        with ExampleHost(first.port) as second:
            session.post(first.endpoint("library"), b"<a/>", timeout=10)
    assert (first.calls("library"), second.calls("library")) == (1, 1)


def test_the_conversation_that_is_longest_idle_is_forgotten(monkeypatch):
    monkeypatch.setattr(soap, "MAX_CONVERSATIONS", 2)
    conversations = soap.Conversations()
    busy, idle = conversations.begin("busy"), conversations.begin("idle")
    conversations.resume(busy)
    conversations.begin("new")
    assert (conversations.resume(busy), conversations.resume(idle)) == ("busy", None)
