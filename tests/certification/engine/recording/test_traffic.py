"""Recording a client's own calls."""

import json

import pytest
import yaml

from certification.engine.bindings.serving import Incoming
from certification.engine.recording.relay import relay
from certification.engine.recording.traffic import record_traffic
from tests.certification.engine.recording.support import (
    SHOP,
    Shop,
    options_for,
    replayed,
    specification_of,
)
from tests.support.servers import closed_port, serve

PROXY = "http://127.0.0.1:1/proxy"


class Client:
    def __init__(self, endpoint, **options):
        self.options, self.passages, self.headers = options_for(endpoint, **options), [], {}

    def call(self, method, target, **body):
        headers = self.headers | ({"Content-Type": "application/json"} if body else {})
        request = Incoming(method, target, headers, json.dumps(body).encode() if body else b"")
        reply, passage = relay(self.options, request, PROXY)
        self.passages.append(passage)
        return json.loads(reply.body)

    def recorded(self, **keys):
        *_, last = record_traffic(specification_of(SHOP), self.options, self.passages, **keys)
        return last


@pytest.mark.parametrize("password", ["tr0ub4dor", "z9q"])
def test_values_that_a_client_passes_on_stay_symbolic_and_its_secrets_stay_out(password):
    with serve(Shop(guarded=True)) as endpoint:
        client = Client(endpoint)
        token = client.call("POST", "/login", user="ada", password=password)["access"]
        for name in ("paying", "underpaying"):
            client.headers = {"Authorization": f"Bearer {token}", "Audition-Case": name}
            order = client.call("POST", "/orders", item="lamp")
            amount = order["price"] if name == "paying" else 0.5
            client.call("POST", f"/orders/{order['id']}/payment", amount=amount)
        result = client.recorded()
    assert token not in result.text
    assert password not in result.text + repr(result)
    assert result.secrets == {"password": password}
    cases = {each["case"]: each["steps"] for each in yaml.safe_load(result.text)["cases"]}
    assert [each["call"] for each in cases["paying"]] == ["login", "createOrder", "pay"]
    assert all(each.startswith("=") for each in cases["paying"][-1]["inputs"].values())
    assert cases["underpaying"][-1]["fault"] == "409"
    with serve(Shop(days=1, guarded=True)) as endpoint:
        assert replayed(SHOP, result.text, endpoint, params=result.secrets).verdict == "passed"


def test_calls_that_name_no_case_are_grouped_by_what_they_depend_on():
    with serve(Shop()) as endpoint:
        client = Client(endpoint)
        first, second = (client.call("POST", "/orders", item=each) for each in ("lamp", "desk"))
        client.call("GET", f"/orders/{second['id']}")
        client.call("GET", "/status")
        client.call("GET", f"/orders/{first['id']}")
        client.call("GET", "/nowhere")
        result = client.recorded()
    cases = [each["steps"] for each in yaml.safe_load(result.text)["cases"]]
    assert [[step["answer"].get("item") for step in steps] for steps in cases] == [
        ["lamp", "lamp"],
        ["desk", "desk"],
        [None],
    ]
    assert "Left out: 1 call for no operation of the interface." in result.notes


def test_a_clients_own_credentials_serve_the_replays_and_are_not_written():
    with serve(shop := Shop(guarded=True)) as endpoint:
        shop.tokens.add("from-elsewhere")
        client = Client(endpoint)
        client.headers = {"Authorization": "Bearer from-elsewhere"}
        client.call("POST", "/orders", item="lamp")
        result = client.recorded()
    assert "from-elsewhere" not in result.text + repr(result)
    assert ("createOrder", "result.price", "differs between replays") in result.left_out


@pytest.mark.parametrize(("side_effects", "replays"), [(False, 3), (True, 0)])
def test_a_side_effect_is_not_repeated_without_leave(side_effects, replays):
    with serve(shop := Shop()) as endpoint:
        client = Client(endpoint, side_effects=side_effects)
        client.call("POST", "/orders", item="lamp")
        result = client.recorded(replays=replays)
    assert (len(shop.orders), result.cases) == (1, 1)
    assert "1 case could not be replayed" in result.notes[0]


@pytest.mark.parametrize("target", ["/../admin", "/a/%2e%2e/%2E%2E/admin", "admin", "/a\r\nX: y"])
def test_the_relay_stays_below_the_endpoint(target):
    with serve(shop := Shop()) as endpoint:
        reply, passage = relay(
            options_for(f"{endpoint}/api"), Incoming("GET", target, {}, b""), PROXY
        )
    assert (reply.status, passage, shop.calls) == (400, None, 0)


def test_the_relay_says_when_the_service_does_not_answer():
    with closed_port() as endpoint:
        reply, passage = relay(options_for(endpoint), Incoming("GET", "/", {}, b""), PROXY)
    assert (reply.status, passage) == (502, None)
