"""What a correct service does, and a proxy could take for a breach."""

import json

import pytest

from certification.engine.bindings.serving import Incoming, Reply
from certification.engine.mock.host import Host
from certification.engine.options import Options
from certification.engine.proxy.forwarding import Forwarder
from portal.demo.examples.catalogue import HOTEL
from portal.demo.seeding import files_of
from portal.network.pacing.pacer import own_pacer
from portal.network.policy import LOOPBACK
from tests.certification.engine.proxy.test_proxy import Caller

JSON = {"content-type": "application/json"}
TEXT = {"type": "string"}
RULES = b"""
protocol: Hold
initial: none
variables: {hold: null}
inputs: {hold: =hold}
transitions:
  - {from: none, to: held, call: hold, set: {hold: result.hold}}
  - {from: held, to: none, call: release}
"""


def content(**fields):
    schema = {"type": "object", "required": list(fields), "properties": fields}
    return {"description": "It", "content": {"application/json": {"schema": schema}}}


def operation(method, name, answer, **fields):
    request = {"requestBody": content(**fields)} if fields else {}
    return {f"/{name}": {method: {"operationId": name, "responses": {"200": answer}, **request}}}


def inn(rules=RULES, **terms):
    strict = {"room": TEXT | {"pattern": "^R[0-9]$"}, "amount": {"type": "number", "minimum": 10}}
    paths = (
        operation("get", "offer", content(id=TEXT, price={"type": "number"}))
        | operation("get", "latest", content(hold=TEXT))
        | operation("post", "hold", content(hold=TEXT), **strict)
        | operation("post", "release", content(), hold=TEXT)
    )
    api = {"openapi": "3.0.3", "info": {"title": "Inn", "version": "1"}, "paths": paths}
    return Caller([("openapi.json", json.dumps(api).encode()), ("a.protocol.yaml", rules)], **terms)


def asked(caller, name):
    caller.new_case()
    caller.call(f"/{name}", "GET")
    return json.loads(caller.reply.body)


def post(caller, name, **fields):
    return caller.call(f"/{name}", body=json.dumps(fields).encode(), **JSON)


def test_a_mocks_own_values_are_taken_back():
    caller = inn()
    for _ in range(12):
        offer = asked(caller, "offer")
        told = post(caller, "hold", room=offer["id"], amount=offer["price"] * 2 + 1)
        assert (told.breach, told.outcome) == ("", "ok")


def test_a_mocks_value_excuses_nothing_else():
    caller = inn()
    offer = asked(caller, "offer")
    assert post(caller, "hold", room=offer["id"]).breach
    assert "pattern" in post(caller, "hold", room="the best", amount=10).breach


def test_a_wrong_number_that_outlasts_the_mocks_is_the_callers_own():
    caller, breaches = inn(), []
    for _ in range(6):
        asked(caller, "offer")
        breaches.append(bool(post(caller, "hold", room="R1", amount=-5).breach))
    assert breaches == [False] * 3 + [True] * 3


def test_a_mocks_number_that_fails_a_guard_is_no_breach():
    caller = inn(RULES.replace(b"call: hold,", b"call: hold, pre: input.amount > 50,"))
    told = post(caller, "hold", room="R1", amount=asked(caller, "offer")["price"] + 10)
    assert (told.breach, told.outcome) == ("", "refused")
    caller.new_case()
    assert "only if" in post(caller, "hold", room="R1", amount=11).breach


def test_a_token_that_the_dependency_listed_is_no_stranger():
    reply = Reply(200, [*JSON.items()], b'{"hold": "old", "id": "R1", "price": 1}')
    caller = inn(forward=lambda _: reply, takes_side_effects=True)
    asked(caller, "latest")
    assert not post(caller, "release", hold="old").breach
    assert "never issued" in post(caller, "release", hold="R1").breach


@pytest.mark.parametrize(
    ("target", "method", "body"),
    [
        ("/connect", "POST", b"grant_type=client_credentials"),
        ("/oauth/token", "POST", b""),
        ("/openapi.json", "GET", b""),
    ],
)
def test_to_ask_for_a_token_or_a_description_is_no_breach(target, method, body):
    caller = inn(forward=pytest.fail, takes_side_effects=True)
    assert not caller.call(target, method, body).breach
    assert "use the real address" in caller.watch.window.hops[-1].trouble


def test_a_health_check_is_answered():
    caller = inn(forward=pytest.fail)
    assert caller.proxy.respond(Incoming("GET", "/health", {}, b"")).status == 200
    assert not caller.watch.window.hops


def test_links_in_a_forwarded_answer_lead_back_to_the_proxy():
    def respond(*_):
        links = [f"{real}/hold", f"{real}keeper/hold", real]
        body = json.dumps(links).replace("/inn/hold", r"\/inn\/hold").encode()
        return Reply(200, [*JSON.items(), ("Link", f"<{real}/offer?page=2>")], body)

    with Host(respond) as host:
        real = f"{host.address}/inn"
        forward = Forwarder(Options(endpoint=real, policy=LOOPBACK), "http://p/it", own_pacer(None))
        reply = forward(Incoming("GET", "/offer", {}, b""))
    assert json.loads(reply.body) == ["http://p/it/hold", f"{real}keeper/hold", "http://p/it"]
    assert "<http://p/it/offer?page=2>" in dict(reply.headers).values()


def test_a_soap_mock_takes_back_a_token_that_the_next_request_may_not_hold():
    files = dict(files_of(HOTEL))
    head, _, tail = files["hotel.wsdl"].rpartition(b'"reservation" type="xs:string"')
    hotel = Caller((files | {"hotel.wsdl": head + b'"reservation" type="tns:City"' + tail}).items())
    token = hotel.reserve()
    assert hotel.soap("confirm", reservation=token).outcome == "ok"
    assert "in state 'confirmed'" in hotel.soap("confirm", reservation=token).breach
    assert "not valid" in hotel.soap("confirm", reservation="made up").breach
