"""Generated tests of the shop service, by Audition and by Schemathesis."""

import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from statistics import median
from time import monotonic

from benchmarks.calls.measuring import (
    AUDITION,
    FIGURES,
    Sample,
    execute,
    figures,
    in_turn,
    ratios,
    spread,
    table,
)
from benchmarks.fault_finding.shop_service import Shop
from benchmarks.fault_finding.testers import CONFIGURATION, SCHEMATHESIS
from tests.support.servers import serve

TARGET = 10
FIRST_CALL_SECONDS = 0.5
DOCUMENT = Shop.folder() / "openapi.yaml"
FAULT, SIGN = "a non-ASCII name draws a 500", "Internal error"


@dataclass(frozen=True)
class Tester:
    """Both commands end with the option for the endpoint. `idle` makes one call at most."""

    name: str
    command: tuple
    idle: tuple


THEIR_RUN = (SCHEMATHESIS, "--config-file", CONFIGURATION, "run", DOCUMENT, "--checks", "all")
PEER = Tester("Schemathesis", (*THEIR_RUN, "--url"), (*THEIR_RUN, "--phases", "examples", "--url"))
ONE_CALL = (AUDITION, "run", DOCUMENT, "--max-calls", 1, "--endpoint")
OURS = Tester("Audition", (AUDITION, "run", DOCUMENT, "--endpoint"), ONE_CALL)
# The peer has no counterpart to this one. Its planning counts as work, and not as start-up.
PLANNING = Tester(
    "Audition, with the protocol", (AUDITION, "run", Shop.folder(), "--endpoint"), ONE_CALL
)
TESTERS = (OURS, PLANNING, PEER)


class WatchedShop(Shop):
    first_call = None

    def __call__(self, call):
        self.first_call = self.first_call or monotonic()
        return super().__call__(call)


def compare(rounds):
    """Whether the targets are met."""
    _show_that_a_fault_is_caught()
    samples, delays = defaultdict(list), defaultdict(list)
    for number in range(rounds):
        for tester in in_turn(TESTERS, number):
            idle, *_ = _test(tester.idle)
            result, calls, delay = _test(tester.command, seed=number + 1)
            if result.status:
                sys.exit(f"{tester.name} did not pass the correct service:\n{result.output}")
            samples[tester].append(Sample(calls, result.seconds, idle.seconds))
            delays[tester].append(delay)
    leads = {each: ratios(taken, samples[PEER]) for each, taken in samples.items()}
    rows = (
        (each.name, *figures(taken), spread(leads[each], 1), spread(delays[each], 2))
        for each, taken in samples.items()
    )
    headings = ("Tester", *FIGURES, "Ratio", "First call after, s")
    table("Generated tests: calls per CPU-second", headings, rows)
    ratio = median(leads[OURS])
    delay = max(median(delays[each]) for each in (OURS, PLANNING))
    print(f"\nFrom the same document, the ratio is {ratio:.1f}; the target is {TARGET}.")
    print(f"The later first call left after {delay:.2f} s; the target is {FIRST_CALL_SECONDS} s.")
    return ratio >= TARGET and delay <= FIRST_CALL_SECONDS


def _show_that_a_fault_is_caught():
    for tester in TESTERS:
        result, *_ = _test(tester.command, fault=FAULT)
        if result.status != 1 or SIGN not in result.output:
            sys.exit(f"{tester.name} missed that {FAULT}:\n{result.output}")
    print(f"\nEvery tester finds that {FAULT}.")


def _test(command, seed=1, fault=None):
    """The execution, the calls that the service counted, and the seconds until the first."""
    service = WatchedShop(fault)
    with serve(service) as endpoint, tempfile.TemporaryDirectory() as scratch:
        started = monotonic()
        result = execute([*command, endpoint, "--seed", seed], cwd=scratch)
    return result, service.calls, (service.first_call or started) - started
