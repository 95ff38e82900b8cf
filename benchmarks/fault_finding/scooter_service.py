"""Scooter hire, with a prepaid balance, a reservation that lapses and a lock-out."""

import json
from dataclasses import dataclass, field
from time import monotonic

from benchmarks.fault_finding.service import (
    CRASH,
    DAMAGE,
    GUARD,
    STATE,
    TIMING,
    Refusal,
    Service,
    require,
)

RESERVED_SECONDS = BLOCKED_SECONDS = 2


@dataclass
class Rider:
    id: str
    name: str
    state: str = "idle"
    since: float = 0
    balance: int = 0
    code: int = 0
    tries: int = 0
    fares: list[int] = field(default_factory=list)

    def enter(self, state):
        self.state, self.since = state, monotonic()

    def view(self):
        return {"id": self.id, "name": self.name, "state": self.state, "balance": self.balance}


class Scooters(Service):
    name = "scooters"
    faults = {
        "a body that is not JSON draws a 500": CRASH,
        "a limit that is not a number draws a 500": CRASH,
        "a ride of no distance draws a 500": CRASH,
        "an empty history is null": CRASH,
        "exactly the least balance is refused": GUARD,
        "a fourth try at the code is allowed": GUARD,
        "wrong tries outlive a cancelled reservation": STATE,
        "a top-up lifts the lock-out": STATE,
        "a refused second reservation changes the code": DAMAGE,
        "a refused cancellation ends the ride": DAMAGE,
        "a reservation never lapses": TIMING,
        "the lock-out ends in half the time": TIMING,
        "a top-up prolongs the reservation": TIMING,
    }

    def find(self, key):
        rider = super().find(key)
        limits = {"reserved": RESERVED_SECONDS, "blocked": BLOCKED_SECONDS}
        if self.has("a reservation never lapses"):
            del limits["reserved"]
        if self.has("the lock-out ends in half the time"):
            limits["blocked"] /= 2
        if rider.state in limits and monotonic() - rider.since >= limits[rider.state]:
            rider.state, rider.tries = "idle", 0
        return rider

    def read_body(self, route, content):
        if self.has("a body that is not JSON draws a 500"):
            json.loads(content)
        return super().read_body(route, content)

    def read_parameter(self, validator, text):
        if self.has("a limit that is not a number draws a 500"):
            int(text)
        return super().read_parameter(validator, text)

    def register(self, name):
        return self.add(Rider, name=name).view()

    def read(self, rider):
        return rider.view()

    def history(self, rider, limit=10):
        fares = rider.fares[-limit:]
        if self.has("an empty history is null"):
            fares = fares or None
        return {"rides": len(rider.fares), "fares": fares}

    def top_up(self, rider, amount):
        require(rider.balance + amount <= 10_000, "The balance would be too high")
        rider.balance += amount
        answer = rider.view()
        if rider.state == "blocked" and self.has("a top-up lifts the lock-out"):
            rider.state, rider.tries = "idle", 0
        if rider.state == "reserved" and self.has("a top-up prolongs the reservation"):
            rider.enter("reserved")
        return answer

    def reserve(self, rider):
        code = (rider.code * 31 + 4177) % 10_000
        if self.has("a refused second reservation changes the code"):
            rider.code = code
        require(rider.state == "idle", "No scooter can be reserved now")
        least = 501 if self.has("exactly the least balance is refused") else 500
        require(rider.balance >= least, "The balance is too low")
        rider.code = code
        rider.enter("reserved")
        return rider.view() | {"code": code}

    def cancel(self, rider):
        was = rider.state
        if was == "riding" and self.has("a refused cancellation ends the ride"):
            rider.enter("idle")
        require(was == "reserved", "There is no reservation")
        rider.enter("idle")
        if not self.has("wrong tries outlive a cancelled reservation"):
            rider.tries = 0
        return rider.view()

    def unlock(self, rider, code):
        require(rider.state == "reserved", "There is no reservation")
        if code != rider.code:
            rider.tries += 1
            if rider.tries >= (4 if self.has("a fourth try at the code is allowed") else 3):
                rider.enter("blocked")
            raise Refusal("Wrong code")
        rider.tries = 0
        rider.enter("riding")
        return rider.view()

    def finish(self, rider, metres, docked):
        require(rider.state == "riding", "There is no ride")
        if metres == 0 and self.has("a ride of no distance draws a 500"):
            raise ZeroDivisionError
        rider.fares.append(100 + metres // 100 * 5 + (0 if docked else 200))
        rider.balance -= rider.fares[-1]
        rider.enter("idle")
        return rider.view()
