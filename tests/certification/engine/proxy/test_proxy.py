import json

import pytest

from certification.engine.bindings.serving import Incoming, Reply
from certification.engine.conversations.turns import Intent
from certification.engine.options import Options
from certification.engine.proxy import forwarding
from certification.engine.proxy.dependency import Dependency
from certification.engine.proxy.proxy import Proxy
from certification.engine.proxy.watch import Episode, Watch, Window
from portal.demo.examples.catalogue import HOTEL
from portal.demo.examples.soap import envelope
from portal.demo.examples.travel import HOTEL as ELEMENT
from portal.demo.seeding import files_of
from portal.network.pacing.desk import Desk
from portal.network.pacing.pacer import Pacer
from portal.network.pacing.store import MemoryStore
from portal.network.pacing.terms import Limit
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle

DONE = {"responses": {"204": {"description": "Done"}, "409": {"description": "Refused"}}}
DOOR = {
    "openapi": "3.0.3",
    "info": {"title": "Door", "version": "1"},
    "paths": {f"/{name}": {"post": {"operationId": name, **DONE}} for name in ("open", "enter")}
    | {"/look": {"get": {"operationId": "look", **DONE}}},
}
RULES = """
protocol: Door
initial: shut
transitions:
  - {from: shut, to: ajar, call: open}
  - {from: ajar, call: enter}
"""


def door(rules=RULES):
    return [("openapi.json", json.dumps(DOOR).encode()), ("door.protocol.yaml", rules.encode())]


class Caller:
    """Calls a proxy as if from within one of the tester's calls."""

    def __init__(self, files, **terms):
        self.watch = Watch([])
        dependency = Dependency(name="it", bundle=Bundle(files), address="http://p/it", **terms)
        self.proxy = Proxy(dependency, self.watch)
        self.new_case()

    def new_case(self, **inputs):
        self.watch.window = Window(Episode([]), Intent(None, inputs))

    def call(self, target, method="POST", body=b"", **headers):
        self.reply = self.proxy.respond(Incoming(method, target, headers, body))
        return self.watch.window.hops[-1].told

    def soap(self, operation, action="", **fields):
        body = envelope(ELEMENT(operation, *(ELEMENT(*each) for each in fields.items())))
        return self.call("/", body=body, soapaction=action, **{"content-type": "text/xml"})

    def reserve(self):
        self.soap("reserve", city="Pisa", nights="1")
        return self.reply.body.decode().partition("reservation>")[2].partition("<")[0]


def test_tokens_keep_conversations_apart():
    hotel = Caller(files_of(HOTEL))
    first, second = hotel.reserve(), hotel.reserve()
    assert not hotel.soap("confirm", reservation=first).breach
    assert "in state 'confirmed'" in hotel.soap("confirm", reservation=first).breach
    assert not hotel.soap("confirm", reservation=second).breach


def test_a_token_from_an_earlier_run_is_no_breach():
    token = (earlier := Caller(files_of(HOTEL))).reserve()
    later = Caller(files_of(HOTEL), recalled=frozenset(earlier.proxy.memories()))
    assert not later.soap("confirm", reservation=token).breach
    assert later.soap("confirm", reservation="made up").breach


def test_a_token_that_the_tester_made_up_is_no_breach():
    hotel = Caller(files_of(HOTEL))
    hotel.new_case(booking="a")
    assert not hotel.soap("confirm", reservation="a").breach
    assert hotel.reply.status == 500


def test_without_a_token_a_case_may_start_afresh_or_go_on():
    caller = Caller(door())
    assert not caller.call("/open").breach
    assert "only in 'shut'" in caller.call("/open").breach
    for first in ("/enter", "/open"):
        caller.new_case()
        assert not caller.call(first).breach
        assert caller.reply.status == 204


def test_a_breach_meets_the_same_state_when_it_is_replayed():
    caller = Caller(door())
    for _ in range(2):
        caller.new_case()
        assert caller.call("/enter").breach
        assert not caller.call("/open").breach


def test_a_state_from_an_earlier_run_is_no_breach():
    (earlier := Caller(door())).call("/open")
    assert not Caller(door(), recalled=frozenset(earlier.proxy.memories())).call("/enter").breach


def test_cookies_keep_conversations_apart():
    caller = Caller(door())
    for _ in range(2):
        assert not caller.call("/open").breach
        cookie = dict(caller.reply.headers)["Set-Cookie"].partition(";")[0]
        assert not caller.call("/enter", cookie=cookie).breach
    assert caller.call("/open", cookie=cookie).breach


def test_a_call_after_a_deadline_is_no_breach():
    caller = Caller(door(RULES + "  - {from: ajar, to: shut, after: 0.000001}"))
    caller.call("/open")
    assert not caller.call("/enter").breach
    assert caller.reply.status == 409


@pytest.mark.parametrize("target", ["/../admin", "/look/../open", "//elsewhere/look", "/nothing"])
def test_only_the_interfaces_own_paths_are_forwarded(target):
    caller = Caller(door(), forward=pytest.fail, takes_side_effects=True)
    assert "none of its operations" in caller.call(target, "GET").breach


def test_a_safe_call_that_names_another_operation_stays_off_a_live_endpoint():
    live = {"forward": lambda request: Reply(204, [], b"")}
    rest, soap = Caller(door(), **live), Caller(files_of(HOTEL), **live)
    assert rest.call("/look", "GET").source == "forwarded"
    assert rest.call("/look", "GET", **{"x-http-method-override": "DELETE"}).source == "mock"
    assert soap.soap("search", '"search"', city="Pisa").source == "forwarded"
    assert soap.soap("search", '"reserve"', city="Pisa").source == "mock"


def test_the_callers_credentials_are_not_kept():
    told = Caller(door()).call("/look?api_key=hunter2", "GET", authorization="Bearer hunter2")
    assert "hunter2" not in repr(told)
    assert "api_key" in told.exchange.url


def test_a_private_specification_is_not_quoted():
    caller = Caller(door(), is_private=True)
    told = caller.call("/enter")
    assert "out of order" in told.breach
    assert "ajar" not in repr((told, caller.reply))


def test_calls_in_a_row_share_a_seat_and_are_all_counted(examples, monkeypatch):
    monkeypatch.setattr(forwarding, "KEPT_SECONDS", 1)
    desk, asks = Desk(MemoryStore(), [Limit("own", "the", None)]), []
    pacer = Pacer(lambda ask: asks.append(ask) or desk.answer(ask), "run")
    theirs = Options(endpoint=examples.endpoint("hotel-test"), policy=LOOPBACK)
    forward = forwarding.Forwarder(theirs, "http://p/it", pacer)
    for _ in range(20):
        forward(Incoming("POST", "", {}, b""))
    forward.release()
    assert (desk.spent, asks[-1].seats) == (20, 0)
    assert len(asks) < 20
