"""A busy machine and an uneven network may make a run inconclusive, but never fail it."""

import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from random import Random
from time import sleep

import pytest

from benchmarks.fault_finding.scooter_service import Scooters
from benchmarks.fault_finding.shop_service import Shop
from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.examples.host import ExampleHost
from tests.support.auditions import musts, report_of
from tests.support.processes import running
from tests.support.servers import serve

SEEDS = (1, 2, 3)
MOST_JITTER = 0.3
SECONDS = 65
# It ends by itself, should the drill be killed.
SPIN = "import time\nend = time.monotonic() + 120\nwhile time.monotonic() < end: pass"


def library():
    host = ExampleHost()

    def answer(call):
        reply = host.post("library", call.body, "")
        return reply.status, reply.content_type, reply.body

    return answer


SERVICES = {
    "library": (EXAMPLES["library"].specification, library),
    "shop": (Shop.folder(), Shop),
    "scooters": (Scooters.folder(), Scooters),
}


@pytest.fixture
def busy_cores():
    with ExitStack() as stack:
        spinners = [
            stack.enter_context(running([sys.executable, "-c", SPIN]))
            for _ in range(os.cpu_count())
        ]
        yield
        assert all(each.poll() is None for each in spinners)


def jittery(service, random):
    def answer(call):
        sleep(random.uniform(0, MOST_JITTER))
        reply = service(call)
        sleep(random.uniform(0, MOST_JITTER))
        return reply

    return answer


def audition_with_jitter(name, seed):
    folder, service = SERVICES[name]
    files = {each.name: each.read_bytes() for each in folder.iterdir()}
    with serve(jittery(service(), Random(seed))) as endpoint:
        return report_of(files, endpoint, seed=seed, concurrency=32, max_seconds=SECONDS)


def test_correct_services_never_fail_with_busy_cores_and_jitter(busy_cores):
    runs = [(name, seed) for name in SERVICES for seed in SEEDS]
    with ProcessPoolExecutor(len(runs), multiprocessing.get_context("spawn")) as pool:
        reports = list(pool.map(audition_with_jitter, *zip(*runs, strict=True)))
    for run, report in zip(runs, reports, strict=True):
        print(run, report.verdict, report.calls, report.seconds, report.summary)
        assert not musts(report), run
        assert report.verdict in ("passed", "inconclusive"), run
        # A run that gave up at once would accuse nobody either.
        covered = [
            each.status == "covered" for each in report.coverage if each.kind == "transition"
        ]
        assert sum(covered) >= 0.8 * len(covered), run
