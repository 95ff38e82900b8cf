"""Tiny services, right and wrong, and a receiver of alerts. All can hold a call in flight."""

import json
from collections import defaultdict
from contextlib import contextmanager, suppress
from threading import Event, Lock

import requests

from tests.support.processes import wait_until
from tests.support.servers import Drop

INTERFACE = b"""
openapi: 3.0.3
info: {title: Adder, version: "1.0"}
paths:
  /sum:
    get:
      operationId: sum
      responses:
        "200":
          description: Two and two.
          content:
            application/json:
              schema: {type: object, required: [total], properties: {total: {type: integer}}}
        "409": {description: The adder behind this one did not help.}
"""
SUITE = b"""
suite: Sums
cases:
  - case: two and two make four
    steps:
      - call: sum
        expect: [result.total = 4]
"""
FILES = [("openapi.yaml", INTERFACE), ("sums.suite.yaml", SUITE)]
RELAY_FILES = [*FILES, ("audition.yaml", b"depends: [correct-0]")]
PATIENCE = 180


class StandIns:
    """A service's path is its name: `correct-N`, `faulty-N`, `relay-N` or `drifting-N`.

    A relay is correct as long as it reaches its proxy. Once its drift has been told, a drifting
    one mends, and once that has been told, it drifts again.
    """

    def __init__(self):
        self.proxies, self.code = {}, None
        self.called = defaultdict(Event)
        self.changes = defaultdict(list)  # by service: the events that its changes should cause
        self.heard = defaultdict(dict)  # by service: events by message id
        self.keeps_changing = True
        self._hold, self._lock = None, Lock()

    def __call__(self, call):
        name = call.path.split("/")[1]
        self.called[name].set()
        if (hold := self._hold) and name.startswith(hold[0]) and self.code:
            hold[1].set()
            hold[2].wait(PATIENCE)
            if name == "hook":
                raise Drop  # a message counts only once it is acknowledged
        if name == "hook":
            return self._hear(call)
        if not (call.method == "GET" and call.path.partition("?")[0].endswith("/sum")):
            return 404, "", ""
        if name in self.proxies and not self._is_helped(name):
            return 409, "", ""
        is_wrong = name.startswith("faulty") or len(self.changes.get(name, ())) % 2
        return 200, "application/json", json.dumps({"total": 5 if is_wrong else 4})

    @contextmanager
    def holding(self, kind=("correct", "faulty")):
        """Begins once a call to one of this kind is in flight, and answers none until it ends."""
        self._hold = _, arrived, released = kind, Event(), Event()
        try:
            wait_until(arrived.is_set, PATIENCE, f"a call to {kind}")
            yield
        finally:
            self._hold = None
            released.set()

    def change(self, name):
        self.changes[name].append(
            "alert.resolved" if len(self.changes[name]) % 2 else "alert.opened"
        )

    def have_all_been_heard_of(self):
        return all(self.heard[name] for name in self.changes)

    def are_all_told(self):
        return all(len(self.heard[name]) >= len(each) for name, each in self.changes.items())

    def _hear(self, call):
        message = json.loads(call.body)
        if "code" in message["data"]:
            self.code = message["data"]["code"]
            return 204, "", ""
        name, identity = message["data"]["service"]["name"], call.headers["webhook-id"]
        with self._lock:
            if identity not in self.heard[name] and name in self.changes and self.keeps_changing:
                self.change(name)
            self.heard[name][identity] = message["type"]
        return 204, "", ""

    def _is_helped(self, name):
        proxy = wait_until(lambda: self.proxies[name], PATIENCE, "the proxy's address")
        with suppress(requests.RequestException):
            return requests.get(f"{proxy}/sum", timeout=PATIENCE).ok
        return False
