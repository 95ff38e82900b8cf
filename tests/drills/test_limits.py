"""Limits hold across worker processes, by the services' own logs."""

import re
import socket
import struct
import sys
from bisect import bisect_left
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import pairwise
from socketserver import BaseRequestHandler, ThreadingTCPServer
from threading import Thread
from uuid import uuid4

import pytest
from django.db import transaction

from certification.limits.models import Defaults
from certification.limits.setting import limit_service
from certification.runs.models import Run
from certification.runs.queue import enqueue
from portal.network.policy import LOOPBACK
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import provider, submitted
from tests.certification.engine.test_time import DEADLINE, Offer
from tests.drills.cluster import cluster
from tests.support.processes import wait_until

RATE, RUNS = 20, 20
# Runs of one length would all end together, and leave nobody to call until the next had started.
LENGTHS = [*range(28, 4, -2), *[12] * 8]
SO_TIMESTAMP = 29  # Linux's
INTERFACE = b"""
openapi: 3.0.3
info: {title: Clock, version: "1"}
paths: {/now: {get: {operationId: now, responses: {"204": {description: Ticking}}}}}
"""


class Logging(BaseRequestHandler):
    """Logs a call's arrival by the kernel's clock, since this process too may wake late."""

    def handle(self):
        with suppress(ConnectionResetError):  # a cancelled run hangs up
            self.answer_each()

    def answer_each(self):
        while (received := self.request.recvmsg(4096, socket.CMSG_SPACE(16)))[0]:
            head, [(_, _, stamp)], *_ = received
            seconds, microseconds = struct.unpack("ll", stamp)
            run = re.search(r"Audition-Run: (\S+)", head.decode())[1]
            self.server.log.append((seconds + microseconds / 1e6, run))
            self.request.sendall(b"HTTP/1.1 204 No Content\r\n\r\n")


@contextmanager
def logging_service(log):
    with ThreadingTCPServer(("127.0.0.1", 0), Logging) as server:
        server.log, server.daemon_threads = log, True
        server.socket.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMP, 1)
        server.socket.listen(RUNS)
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


@transaction.atomic
def queue_runs(name, endpoints, lengths, of_service=None, defaults=None):
    """A run for each endpoint given, of so many calls, all one user's."""
    Defaults(id=1, runs_at_once=RUNS, **defaults or {}).save()
    user, runs = provider(name), []
    reading = read_upload(Upload([("clock.yaml", INTERFACE)]), LOOPBACK)
    services = {each: submitted(user, each, reading) for each in set(endpoints)}
    user.organisation.runs.all().delete()
    for each, calls in zip(endpoints, lengths, strict=True):
        cases = "".join(f"\n  - {{case: c{n}, steps: [call: now]}}" for n in range(calls))
        suite = "own.yaml", f"suite: Ticks\ncases:{cases}".encode()
        runs.append(enqueue(services[each], "drill", user, subject=uuid4(), additions=[suite]))
    if of_service:
        limit_service(user, runs[0].service, of_service)
    return [str(each.id) for each in runs]


def verdicts(ids):
    found = list(Run.objects.filter(id__in=ids).values_list("verdict", flat=True))
    return set(found) if all(found) else None


def starts():
    started = Run.objects.filter(started_at__isnull=False)
    return {str(run.id): (run.created_at, run.started_at) for run in started}


def busiest_second(times):
    return max(bisect_left(times, each + 1) - index for index, each in enumerate(times))


def check_the_pace(portal, queue, log):
    log.clear()
    ids = queue()
    wait_until(lambda: len(log) >= sum(LENGTHS), 100, "the calls")
    assert wait_until(partial(portal, verdicts, ids)) == {"passed"}
    times = sorted(moment for moment, _ in log)
    used = (len(times) - 1) / (times[-1] - times[0]) / RATE
    gaps = [(a - times[0], b - a) for a, b in pairwise(times) if b - a > 3 / RATE]
    idle = "".join(f" Idle for {gap:.2f} s at {at:.1f} s." for at, gap in gaps)
    print(f"Busiest second: {busiest_second(times)} of {RATE}. Used: {used:.1%}.{idle}")
    assert (len(times), {run for _, run in log}) == (sum(LENGTHS), set(ids))
    assert busiest_second(times) <= RATE * 1.05
    assert used >= 0.9


@pytest.mark.timeout(400)
@pytest.mark.skipif(sys.platform != "linux", reason="The log needs Linux's time stamps.")
def test_four_workers_share_each_limit_and_take_turns(tmp_path, postgres_url, redis_url):
    log = []
    with ExitStack() as stack:
        portal = stack.enter_context(cluster(tmp_path, postgres_url, redis_url, workers=4))
        urls = [stack.enter_context(logging_service(log)) for _ in range(4)]

        limit = {"service_rate": RATE}
        check_the_pace(
            portal, partial(portal, queue_runs, "One", urls[:1] * RUNS, LENGTHS, limit), log
        )

        spread, limit = (urls[1:] * RUNS)[:RUNS], {"user_rate": RATE}
        check_the_pace(
            portal, partial(portal, queue_runs, "Two", spread, LENGTHS, None, limit), log
        )

        portal(queue_runs, "Busy", urls[:1] * 200, LENGTHS * 10)
        [single] = portal(queue_runs, "Patient", urls[1:2], [1])
        wait_until(partial(portal, verdicts, [single]), 60, "the single run")
        times = portal(starts)
    asked, started = times.pop(single)
    # A run may be claimed between the making of the single one and its commit.
    assert sum(asked < each < started for _, each in times.values()) <= 1
    assert len(times) < 2 * RUNS + 100


@pytest.mark.parametrize(("lasts", "verdict"), [(1, "passed"), (0.6, "failed")])
def test_a_timed_protocol_has_the_same_verdict_under_a_tight_limit(lasts, verdict):
    reports = [Offer(DEADLINE, lasts).audition(max_calls=70, rate=rate) for rate in (None, 5)]
    assert [each.verdict for each in reports] == [verdict, verdict]
