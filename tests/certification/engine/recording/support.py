"""Records a service, and a small REST service with all that varies in real ones."""

import json
import secrets
import time
from datetime import date, timedelta
from random import Random

import yaml

from certification.engine.options import Options
from certification.engine.recording.exploring import record
from portal.demo.examples.catalogue import EXAMPLES
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification
from tests.support.auditions import report_of


def files_of(slug, suites=False):
    files = EXAMPLES[slug].specification.iterdir()
    return {each.name: each.read_text() for each in files if suites or "suite" not in each.name}


def specification_of(files):
    return read_specification(Bundle((name, text.encode()) for name, text in files.items()))


def options_for(endpoint, **options):
    return Options(endpoint=endpoint, **{"policy": LOOPBACK, "side_effects": True} | options)


def recorded(files, endpoint, most_steps=400, **options):
    *_, last = record(specification_of(files), options_for(endpoint, **options), "R", most_steps)
    return last


def replayed(files, text, endpoint, **options):
    return report_of(files | {"recorded.yaml": text}, endpoint, strategies=("suite",), **options)


def _operation(name, status="200", body=None, **more):
    answer = {"description": "", "content": {"application/json": {"schema": {}}}}
    keys = {"operationId": name, "responses": {status: answer, "4XX": answer}, **more}
    if body:
        schema = {"type": "object", "required": list(body), "properties": body}
        keys["requestBody"] = {
            "required": True,
            "content": {"application/json": {"schema": schema}},
        }
    return keys


TEXT, NUMBER = {"type": "string", "minLength": 1}, {"type": "number"}
BY_ID = [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}]
PATHS = {
    "/status": {"get": _operation("status")},
    "/login": {"post": _operation("login", body={"user": TEXT, "password": TEXT})},
    "/orders": {
        "post": _operation("createOrder", "201", {"item": TEXT}),
        "get": _operation("listOrders"),
    },
    "/orders/{id}": {"get": _operation("getOrder", parameters=BY_ID)},
    "/orders/{id}/payment": {"post": _operation("pay", body={"amount": NUMBER}, parameters=BY_ID)},
}
SHOP = {
    "shop.yaml": yaml.safe_dump(
        {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": PATHS}
    )
}


class Shop:
    """A new one is the service after a restart, `days` from now."""

    def __init__(self, days=0, guarded=False):
        self.today, self.guarded = date.today() + timedelta(days), guarded
        self.build, self.orders, self.tokens = secrets.token_hex(16), {}, set()
        self.calls, self.random, self.currency = 0, Random(days), "EUR"

    def __call__(self, call):
        self.calls += 1
        status, answer = self.answer(call, json.loads(call.body or b"{}"))
        return status, "application/json", json.dumps(answer)

    def answer(self, call, body):
        bearer = call.headers.get("Authorization", "").removeprefix("Bearer ")
        match call.method, call.path.split("/")[1:]:
            case "GET", ["status"]:
                return 200, self.status(call)
            case "POST", ["login"]:
                self.tokens.add(token := secrets.token_urlsafe())
                return 200, {"access": token}
            case _ if self.guarded and bearer not in self.tokens:
                return 401, {}
            case "GET", ["orders"]:
                return 200, {"total": len(self.orders), "orders": list(self.orders.values())}
            case "POST", ["orders"]:
                number = len(self.orders) + 1
                price = self.random.randrange(1_000, 9_000)
                self.orders[number] = {"id": number, "item": body["item"], "price": price}
                return 201, self.orders[number] | {"currency": self.currency}
            case "GET", ["orders", number] if int(number) in self.orders:
                return 200, self.orders[int(number)]
            case "POST", ["orders", number, "payment"] if int(number) in self.orders:
                is_right = body["amount"] == self.orders[int(number)]["price"]
                return (200, {"paid": True}) if is_right else (409, {"error": "wrong amount"})
        return 404, {"error": "not found"}

    def status(self, call):
        turn = self.calls % 3
        return {
            "currency": self.currency,
            "founded": "1999-04-01",
            "served": self.calls,
            "regions": (["north", "south", "east"] * 2)[turn : turn + 3]
            if turn
            else ["south", "north", "east"],
            "offerEnds": str(self.today + timedelta(30)),
            "greeting": f"Open on {self.today:%d %B %Y}",
            "midnight": int(time.mktime(self.today.timetuple())),
            "build": self.build,
            "self": f"http://{call.headers['Host']}/status",
            "caller": call.headers.get("X-Key", ""),
        }
