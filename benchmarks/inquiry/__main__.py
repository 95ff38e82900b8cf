"""Times UDDI inquiry over HTTP, against a portal on a private PostgreSQL and Redis."""

import argparse
import random
import statistics
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from importlib import import_module

from benchmarks.portals import private_portal

TARGET_MS = 50


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--services", type=int, default=100_000)
    parser.add_argument("--calls", type=int, default=200, help="of each kind")
    arguments = parser.parse_args()
    with private_portal(AUDITION_INCOMING_LIMITS="off") as portal:
        population = import_module("benchmarks.inquiry.population").populate(arguments.services)
        questions = import_module("benchmarks.inquiry.questions").questions(population)
        slowest = report(portal, questions, arguments.calls)
    print(f"\n{arguments.services:,} services. The target is {TARGET_MS} ms for every kind.")
    return int(slowest >= TARGET_MS)


def report(portal, questions, calls):
    chance, slowest = random.Random(1), 0
    print(f"\n{'Call':<52}{'Median':>10}{'95th':>10}")
    with closing(HTTPConnection("127.0.0.1", portal.port)) as connection:
        for title, (ask, expected) in questions.items():
            times = [timed(connection, ask(chance), expected) for _ in range(calls)]
            high = statistics.quantiles(times, n=20, method="inclusive")[-1]
            print(f"{title:<52}{statistics.median(times):>7.1f} ms{high:>7.1f} ms", flush=True)
            slowest = max(slowest, high)
    return slowest


def timed(connection, envelope, expected):
    started = time.perf_counter()
    connection.request("POST", "/uddi/inquiry", envelope.encode(), {"Content-Type": "text/xml"})
    answer = connection.getresponse().read().decode()
    elapsed = time.perf_counter() - started
    if f"<{expected}" not in answer:
        sys.exit(f"No {expected} in the answer to {envelope}:\n{answer}")
    return elapsed * 1000


if __name__ == "__main__":
    sys.exit(main())
