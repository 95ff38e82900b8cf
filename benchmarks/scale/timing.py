"""Asks for each address that can be read, and for the last page and a search of each list."""

import json
import re
import statistics
import time
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import cycle, islice
from math import ceil

from benchmarks.contracts.load import session_of
from certification.contracts.models import Check
from certification.runs.models import Run
from registry.services.models import Service
from tests.frontend.access.cast import SIGNED_IN
from tests.frontend.access.routes import AREAS, readable

TARGET_MS = 150
SLOWEST_SHOWN = 25
# A file of all the rows takes as long as there are rows, and no staged run is left open.
UNTIMED = r"csv|operator/runs/\{run\}"
SEARCHES = ("q=a", "q=parcel+7919", "q=nothing+like+it")
SPANS = ("span=24h", "span=30d", "span=1y")
FILTERS = {
    "/directory/": ("category=trade+1", "technology=rest", "provider=provider"),
    "/api/v1/services/": ("mine=true", "category=trade+150", "standard=standard+7"),
    "/api/v1/certificates/": ("status=revoked", "overseen=true"),
    "/contracts/{contract}/": SPANS,
    "/api/v1/contracts/{contract}/series/": SPANS,
    "/api/v1/checks/": ("contract={contract}",),
}


@dataclass(frozen=True, order=True)
class Timed:
    high: float  # the 95th percentile
    median: float
    address: str
    slowest_for: str


class Visitor:
    def __init__(self, connection, users):
        self._connection = connection
        self._headers = {
            role: {"Cookie": f"audition_session={session_of(user)}"} if user else {}
            for role, user in users.items()
            if role != "examples"
        }
        _, text = self.get("/api/v1/schema/?format=json", "visitor")
        self._searchable = {
            path
            for path, methods in json.loads(text)["paths"].items()
            if any(each["name"] == "q" for each in methods.get("get", {}).get("parameters", ()))
        }

    def get(self, address, role):
        """Gives the milliseconds and the text."""
        started = time.perf_counter()
        self._connection.request("GET", address, headers=self._headers[role])
        answer = self._connection.getresponse()
        text = answer.read().decode(errors="replace")
        if answer.status >= 500 or answer.status in (401, 403, 404):
            raise LookupError(f"{address} answered {role} with {answer.status}")
        return (time.perf_counter() - started) * 1000, text

    def visits(self, template, values, roles):
        """By query: the address for each role."""
        address = template.format_map(values)
        joined = address + ("&" if "?" in address else "?")
        texts = {role: self.get(address, role)[1] for role in roles}
        queries = FILTERS.get(template, ())
        if address in self._searchable or any(_is_a_search(each) for each in texts.values()):
            queries += SEARCHES
        found = {"": dict.fromkeys(roles, address)}
        found |= {f"?{e}": dict.fromkeys(roles, joined + e.format_map(values)) for e in queries}
        last = {role: f"{joined}page={n}" for role in roles if (n := _pages(texts[role])) > 2}
        return found | ({", last page": last} if last else {})

    def timed(self, title, addresses, calls):
        """The roles take turns, after a first visit each."""
        for role, address in addresses.items():
            self.get(address, role)
        turns = islice(cycle(addresses), max(calls, 2, len(addresses)))
        times = [(self.get(addresses[role], role)[0], role) for role in turns]
        taken = [each for each, _ in times]
        high = statistics.quantiles(taken, n=20, method="inclusive")[-1]
        return Timed(high, statistics.median(taken), title, max(times)[1])


def report(portal, users, staged, calls, only):
    results, failures = [], []
    with closing(HTTPConnection("127.0.0.1", portal.port)) as connection:
        visitor = Visitor(connection, users)
        for area, template, roles in _addresses(only):
            try:
                for query, addresses in visitor.visits(template, staged[area], roles).items():
                    results.append(visitor.timed(template + query, addresses, calls))
            except LookupError as error:
                failures.append(f"{template} was not timed: {error}")
    _print(sorted(results, reverse=True))
    print(*failures, sep="\n")
    return int(bool(failures) or any(each.high >= TARGET_MS for each in results))


def _addresses(only):
    """A list that is open to all who sign in is also read by an ordinary, small firm."""
    for area in AREAS:
        for template, roles in readable(area).items():
            if re.search(only, template) and not re.search(UNTIMED, template):
                is_own_list = set(roles) >= SIGNED_IN and "{" not in template
                yield area, template, roles + ["small firm"] * is_own_list


def _is_a_search(text):
    """Every page has the portal's own search above its `main`."""
    return 'name="q"' in text.partition("<main")[2]


def _pages(text):
    if found := re.search(r"Page 1 of ([\d,]+)", text):
        return int(found[1].replace(",", ""))
    found = re.match(r'\{"count":(\d+),', text)
    return ceil(int(found[1]) / 50) if found else 1


def _print(results):
    missed = sum(each.high >= TARGET_MS for each in results)
    print(f"\n{'Address':<72}{'Median':>10}{'95th':>10}  Slowest for")
    for each in results[: max(SLOWEST_SHOWN, missed)]:
        print(f"{each.address:<72}{each.median:>7.0f} ms{each.high:>7.0f} ms  {each.slowest_for}")
    rows = [f"{model.objects.count():,}" for model in (Service, Run, Check)]
    print("\nWith {} services, {} runs and {} measurements,".format(*rows))
    print(f"{len(results) - missed} of {len(results)} addresses meet the target of {TARGET_MS} ms.")
    if results:
        print(f"The middle one takes {statistics.median(e.high for e in results):.0f} ms.")
