import pytest

from certification.engine.bindings.serving import Incoming
from certification.engine.options import Options
from certification.engine.proxy import forwarding
from portal.network.client import RUN_HEADER
from portal.network.pacing.pacer import own_pacer
from portal.network.policy import LOOPBACK
from tests.support.servers import Drop, serve


class Dependency:
    """Notes each call, and each connection as its policy is asked about it."""

    def __init__(self):
        self.calls, self.connections, self.forward = [], 0, None

    def answer(self, call):
        self.calls.append(call)
        if call.path == "/drop":
            raise Drop
        if call.path == "/busy":
            return 429, "text/plain", "later", {"Retry-After": "30"}
        return 200, "text/plain", "fine", {"Set-Cookie": "visit=1"}

    def admits(self, host, port):
        self.connections += 1
        return LOOPBACK.admits(host, port)

    def post(self, path):
        return self.forward(Incoming("POST", path, {}, b"pay"))


@pytest.fixture
def dependency(monkeypatch):
    monkeypatch.setattr(forwarding, "KEPT_SECONDS", 1)
    real = Dependency()
    with serve(real.answer) as url:
        options = Options(endpoint=url, policy=real, timeout=5)
        real.forward = forwarding.Forwarder(options, "http://p/it", own_pacer(None))
        yield real
        real.forward.release()


def test_calls_in_a_row_share_a_connection_but_no_cookies(dependency):
    assert [dependency.post("/").status for _ in range(3)] == [200] * 3
    assert dependency.connections == 1
    assert [call.headers.get("Cookie") for call in dependency.calls] == [None] * 3
    assert all(call.headers[RUN_HEADER] for call in dependency.calls)


def test_the_connection_is_given_up_with_the_seat(dependency):
    dependency.post("/")
    dependency.forward.release()
    assert (dependency.post("/").status, dependency.connections) == (200, 2)


def test_a_call_dropped_on_a_shared_connection_is_not_repeated_and_ends_the_sharing(dependency):
    dependency.post("/")
    assert "dropped" in dependency.post("/drop")
    assert [call.path for call in dependency.calls] == ["/", "/drop"]
    before = dependency.connections
    assert [dependency.post("/").status for _ in range(2)] == [200] * 2
    assert dependency.connections == before + 2


def test_a_dependency_that_asks_for_a_pause_gets_it(dependency):
    assert dependency.post("/busy").status == 429
    assert "would have had to wait" in dependency.post("/")
    assert len(dependency.calls) == 1
