import gzip
from contextlib import closing
from threading import Barrier
from time import monotonic

import pytest

from portal.network.client import Client, fetch
from portal.network.messages import Failure, Request
from portal.network.policy import LOOPBACK, PUBLIC
from tests.support.servers import Drop, closed_port, dropping, endless, hanging, serve


@pytest.fixture
def client():
    with closing(Client(LOOPBACK, timeout=10)) as client:
        yield client


@pytest.fixture
def calls():
    return []


@pytest.fixture
def url(calls):
    """A server that notes each call, and sets a cookie."""

    def handler(call):
        calls.append(call)
        if call.path == "/drop":
            raise Drop
        return 200, "text/plain", "fine", {"Set-Cookie": "visit=1"}

    with serve(handler) as url:
        yield url


def ask(client, line, request):
    client.start(line, request, None)
    while not (ended := client.finished(1)):
        pass
    return ended[0][1]


def get(url, **limits):
    return fetch(Request("GET", url), LOOPBACK, **limits)


def test_a_request_arrives_as_it_was_written(url, calls):
    headers = ("SOAPAction: ", "Content-Type: text/xml")
    fetch(Request("POST", f"{url}/a/../b?c=%20", headers, b"<a>\0</a>"), LOOPBACK)
    [call] = calls
    assert (call.method, call.path, call.body) == ("POST", "/a/../b?c=%20", b"<a>\0</a>")
    assert (call.headers["SOAPAction"], call.headers["Content-Type"]) == ("", "text/xml")


def test_an_answer_has_its_status_headers_body_and_times(url):
    before = monotonic()
    response = get(url)
    assert (response.status, response.content_type, response.body) == (200, "text/plain", b"fine")
    assert (response.header("set-cookie"), response.header("absent")) == ("visit=1", None)
    assert before < response.sent < response.received < monotonic()
    assert response.failure is None


def test_nothing_of_one_request_lingers_in_the_next(client, url, calls):
    sent = [("POST", b"a"), ("GET", None), ("HEAD", None), ("PUT", b"b"), ("DELETE", None)]
    sent += [("POST", b"c"), ("HEAD", None), ("POST", None), ("HEAD", None), ("GET", None)]
    line = client.line()
    for method, body in sent:
        response = ask(client, line, Request(method, url, ("Mark: 1",) if body else (), body))
        assert response.body == (b"" if method == "HEAD" else b"fine")
    assert [(call.method, call.body or None) for call in calls] == sent
    assert all(("Mark" in call.headers) == bool(call.body) for call in calls)


def test_a_large_body_is_sent_without_waiting_for_an_invitation(url, calls):
    fetch(Request("POST", url, body=bytes(2 << 20)), LOOPBACK)
    assert (len(calls[0].body), calls[0].headers["Expect"]) == (2 << 20, None)


def test_a_header_with_a_line_break_is_not_sent(url, calls):
    with pytest.raises(ValueError, match="'Note' holds a line break"):
        fetch(Request("GET", url, ("Note: a\r\nOther: b",)), LOOPBACK)
    assert calls == []


@pytest.mark.parametrize("reuse", [True, False])
def test_lines_share_a_connection_unless_told_not_to(client, url, calls, reuse):
    client.reuse_connections = reuse
    responses = [ask(client, client.line(), Request("GET", url)) for _ in range(2)]
    assert [response.reused for response in responses] == [False, reuse]
    assert (calls[0].client_port == calls[1].client_port) == reuse


def test_each_line_keeps_its_own_cookies_until_it_forgets_them(client, url, calls):
    first, second, request = client.line(), client.line(), Request("GET", url)
    for line in (first, second, first):
        ask(client, line, request)
    assert first.has_cookies()
    first.forget_cookies()
    assert not first.has_cookies()
    ask(client, first, request)
    assert [call.headers["Cookie"] for call in calls] == [None, None, "visit=1", None]


def test_calls_run_side_by_side_and_keep_their_tags(client):
    everyone = Barrier(8, timeout=10)

    def handler(call):
        everyone.wait()
        return 200, "text/plain", call.path

    with serve(handler) as url:
        for tag in range(8):
            client.start(client.line(), Request("GET", f"{url}/{tag}"), tag)
        bodies = {}
        while len(bodies) < 8:
            bodies |= {tag: response.body for tag, response in client.finished(1)}
    assert bodies == {tag: b"/%d" % tag for tag in range(8)}


def test_a_call_dropped_on_a_reused_connection_is_not_repeated(client, url, calls):
    line = client.line()
    ask(client, line, Request("GET", url))
    response = ask(client, line, Request("POST", f"{url}/drop", body=b"pay"))
    assert (response.failure, response.reused) == (Failure.DROPPED, True)
    assert [call.path for call in calls] == ["/", "/drop"]
    assert ask(client, line, Request("GET", url)).status == 200


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_address_that_the_policy_refuses_gets_no_call(url, calls, host):
    response = fetch(Request("GET", url.replace("127.0.0.1", host)), PUBLIC)
    assert response.failure is Failure.FORBIDDEN
    assert "is not admitted" in response.cause
    assert calls == []


def test_a_redirect_is_reported_and_not_followed(url, calls):
    with serve(lambda call: (302, None, "", {"Location": url})) as redirecting:
        response = get(redirecting)
    assert (response.status, response.header("Location"), calls) == (302, url, [])


def test_a_proxy_in_the_environment_is_not_used(url, calls, monkeypatch):
    monkeypatch.setenv("http_proxy", url)
    monkeypatch.setenv("no_proxy", "")
    with serve(lambda call: (200, "text/plain", "direct")) as direct:
        assert get(direct).body == b"direct"
    assert calls == []


def test_a_local_file_is_not_read(tmp_path):
    (tmp_path / "note").write_text("private")
    response = get((tmp_path / "note").as_uri())
    assert (response.failure, response.body) == (Failure.UNREACHABLE, b"")


@pytest.mark.parametrize(
    ("server", "limits", "failure", "cause"),
    [
        (closed_port, {}, Failure.UNREACHABLE, "connect"),
        (dropping, {}, Failure.DROPPED, "dropped without an answer"),
        (hanging, {"timeout": 0.5}, Failure.TIMED_OUT, "no answer came within 0.5 s"),
        (lambda: endless(b".", 0.05), {"timeout": 1}, Failure.TIMED_OUT, "did not end within 1 s"),
        (endless, {"max_bytes": 100_000}, Failure.TOO_LARGE, "past 100,000 bytes"),
    ],
    ids=["closed port", "drop", "hang", "trickle", "flood"],
)
def test_a_call_without_a_whole_answer_says_why(server, limits, failure, cause):
    with server() as url:
        response = get(url, **limits)
    assert response.failure is failure
    assert cause in response.cause


def test_the_size_limit_counts_an_answer_once_it_is_unpacked():
    packed = gzip.compress(bytes(100_000))
    with serve(lambda call: (200, "text/plain", packed, {"Content-Encoding": "gzip"})) as url:
        assert get(url, max_bytes=100_000).body == bytes(100_000)
        assert get(url, max_bytes=99_999).failure is Failure.TOO_LARGE
