"""Keeps a production portal under a steady, light load, and watches each process's memory."""

import argparse
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from time import monotonic, sleep

import django
from psutil import Process
from websockets.sync.client import connect

from tests.drills.cluster import inside
from tests.drills.roles import production
from tests.support.programs import private_postgres, private_redis

MOST_GROWTH = 0.03
SAMPLE_SECONDS = 5
PAUSE_SECONDS = 30  # between one provider's submissions
SHORT = {"AUDITION_RUN_CALLS": "50"}
PAGES = ("/", "/directory/", "/services/", "/alerts/", "/api/v1/certificates/")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    seconds = parser.parse_args().minutes * 60
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        _, postgres = stack.enter_context(private_postgres())
        redis = stack.enter_context(private_redis(folder))
        portal = stack.enter_context(production(folder, f"{postgres}/postgres", redis, **SHORT))
        portal.start(portal.web, worker := portal.role("worker"), beat := portal.role("beat"))
        os.environ.update(portal.web.environment, DJANGO_SETTINGS_MODULE="portal.settings")
        django.setup()
        prepared_load = import_module("tests.drills.faults.load").prepared_load
        call = stack.enter_context(inside(portal))
        load = stack.enter_context(prepared_load(portal.web.url, call))
        reader = Reader(portal.portal)
        with load.going(PAUSE_SECONDS):
            processes = watched({"Web server": portal.web, "Worker": worker, "Beat": beat})
            samples = soak(processes, reader, seconds)
        runs = len(load.call(import_module("tests.drills.faults.books").verdicts))
    alerts = sum(map(len, load.stand_ins.heard.values()))
    print(f"\n{runs:,} runs, {alerts:,} alerts and resolutions, and {reader.visits:,} visits.")
    if load.refusals:
        print(f"Requests were refused, by status: {dict(load.refusals)}")
    return int(not report(samples) or bool(load.refusals))


class Reader:
    """Goes from page to page, and has a socket open for each visit."""

    def __init__(self, portal):
        self._url, self._session, self.visits = portal.url, portal.sign_up("reader"), 0
        self._ticket_for = import_module("frontend.websockets.tickets").ticket_for

    def visit(self, seconds):
        self._session.get(self._url + PAGES[self.visits % len(PAGES)]).raise_for_status()
        address = f"{self._url}/ws/live/?ticket={self._ticket_for('directory')}"
        with connect(address.replace("http", "ws", 1), origin=self._url, proxy=None):
            sleep(seconds)
        self.visits += 1


def watched(roles):
    processes = {name: Process(each.process.pid) for name, each in roles.items()}
    sandboxes = {
        f"{name}'s sandbox": child for name, each in processes.items() for child in each.children()
    }
    return processes | sandboxes


def soak(processes, reader, seconds):
    samples, end = defaultdict(list), monotonic() + seconds
    while monotonic() < end:
        reader.visit(SAMPLE_SECONDS)
        for name, each in processes.items():
            samples[name].append((each.memory_info().rss / 1e6, each.num_fds()))
    return samples


def report(samples):
    """The first quarter is for warming up. Growth is from the second to the last."""
    quarters = "".join(f"{f'Quarter {each}':>12}" for each in range(1, 5))
    print(f"\n{'Median memory':<22}{quarters}{'Growth':>9}{'Open files':>13}")
    growths = []
    for name, series in samples.items():
        size = len(series) // 4
        parts = [zip(*series[each * size :][:size], strict=True) for each in range(4)]
        memory, files = zip(*(map(statistics.median, each) for each in parts), strict=True)
        growths.append(memory[3] / memory[1] - 1)
        shown = "".join(f"{each:>9.1f} MB" for each in memory)
        print(f"{name:<22}{shown}{growths[-1]:>9.1%}{f'{files[1]:.0f} to {files[3]:.0f}':>13}")
    print(f"\nThe target is growth under {MOST_GROWTH:.0%} for each.")
    return max(growths) < MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
