"""Runs through a portal on PostgreSQL and Redis: their first event, their speed, and workers."""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from statistics import median
from subprocess import check_output
from time import perf_counter, sleep
from uuid import uuid4

from benchmarks.portal_runs.using import ANSWER, ORDERS, Provider, orders
from benchmarks.portals import private_portal, worker
from benchmarks.server import serving
from certification.engine.options import DEFAULT_BUDGET
from tests.support.portals import AUDITION
from tests.support.servers import serve

FIRST_EVENT_SECONDS, SHARE_OF_SPEED, GAIN_OF_A_WORKER = 1, 0.7, 1.7
WAITING_RUNS, WAITING_STEPS, WAIT_SECONDS = 16, 15, 0.2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=50_000, help="in the long run")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    settings = {"AUDITION_ALLOW_NETWORK": "127.0.0.0/8", "AUDITION_INCOMING_LIMITS": "off"}
    with serving({"right": ANSWER}) as server, private_portal(**settings) as portal:
        provider = Provider(portal, "ada")
        with worker(portal):
            are_met = [first_event(provider, server, 3 * arguments.rounds)]
        are_met.append(two_workers(portal))
        for calls in (DEFAULT_BUDGET, arguments.calls):
            with suite_worker(portal, calls):
                are_met.append(speed(provider, server, calls, arguments.rounds))
    return int(not all(are_met))


def suite_worker(portal, repeat=1):
    return worker(portal, [sys.executable, "-m", f"{__package__}.repeating", str(repeat)])


def first_event(provider, server, rounds):
    """Each submission has files that the portal has not seen."""
    endpoint = server.endpoint("right")
    times = [provider.submit(endpoint, orders(n + 1)).first_event for n in range(rounds)]
    print(f"\nFirst live event: median {median(times):.2f} s, slowest {max(times):.2f} s.")
    print(f"The target is {FIRST_EVENT_SECONDS} s.", flush=True)
    return max(times) < FIRST_EVENT_SECONDS


def speed(provider, server, calls, rounds):
    """From asking to the verdict, in calls that the server counted."""
    endpoint = server.endpoint("right")
    options = ["--endpoint", endpoint, "--strategy", "suite", "--repeat", str(calls)]
    ways = (partial(check_output, [AUDITION, "run", ORDERS, *options]), provider.run_again)
    provider.submit(endpoint, orders(1))
    pairs = [[_rate(server, way) for way in ways] for _ in range(rounds)]
    alone, stored = map(median, zip(*pairs, strict=True))
    share = median(through / direct for direct, through in pairs)
    print(f"\n{calls:,} calls: {alone:,.0f} a second by command, {stored:,.0f} through the portal.")
    print(f"That is {share:.0%}; the target is {SHARE_OF_SPEED:.0%}.", flush=True)
    return share >= SHARE_OF_SPEED


def _rate(server, run):
    before, began = server.counts()[1], perf_counter()
    run()
    return (server.counts()[1] - before) / (perf_counter() - began)


def two_workers(portal):
    """Each provider has a slow service of its own."""
    with ExitStack() as stack, ThreadPoolExecutor(WAITING_RUNS) as pool:
        providers = [Provider(portal, f"firm{number}") for number in range(WAITING_RUNS)]
        delays, files = [0], orders(WAITING_STEPS)

        def slowly(_call):
            sleep(delays[-1])
            return 200, "text/xml", ANSWER.replace("$request_id", uuid4().hex)

        def seconds(delay):
            delays.append(delay)
            began = perf_counter()
            list(pool.map(Provider.run_again, providers))
            return perf_counter() - began

        stack.enter_context(suite_worker(portal))
        for provider in providers:
            provider.submit(stack.enter_context(serve(slowly)), files)
        one = seconds(WAIT_SECONDS)
        stack.enter_context(suite_worker(portal))
        seconds(0)  # the new worker's first runs
        two = seconds(WAIT_SECONDS)
    print(f"\n{WAITING_RUNS} runs that wait: {one:.1f} s on one worker, {two:.1f} s on two.")
    print(f"That is {one / two:.2f} times; the target is {GAIN_OF_A_WORKER}.")
    return one / two >= GAIN_OF_A_WORKER


if __name__ == "__main__":
    sys.exit(main())
