"""Times scheduler passes, and a breach's way to an open page, on a private PostgreSQL and Redis."""

import argparse
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from playwright.sync_api import sync_playwright

from benchmarks.portals import private_portal
from tests.support.programs import find

TARGET_SECONDS = 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contracts", type=int, default=10_000)
    parser.add_argument("--interval", type=int, default=900, help="seconds between checks")
    parser.add_argument("--rounds", type=int, default=10, help="of each measurement")
    arguments = parser.parse_args()
    with private_portal(AUDITION_ALLOW_NETWORK="127.0.0.0/8") as portal:
        load = import_module("benchmarks.contracts.load")
        watcher = load.populate(arguments.contracts, arguments.interval)
        times = {
            "Scheduler pass": load.steady_passes(arguments.rounds),
            "Breach to open page": breaches(portal, load, watcher, arguments.rounds),
            "Pass after downtime": [load.pass_after_downtime()],
        }
    print(f"\n{'':<24}{'Median':>10}{'Slowest':>10}")
    for title, seconds in times.items():
        print(f"{title:<24}{statistics.median(seconds):>8.3f} s{max(seconds):>8.3f} s")
    print(f"\n{arguments.contracts:,} contracts. The target is {TARGET_SECONDS} s for each.")
    return int(max(map(max, times.values())) >= TARGET_SECONDS)


def breaches(portal, load, watcher, rounds):
    """From a worker's having the confirming report to Chromium's showing the alert."""
    cookie = {"name": "audition_session", "value": load.session_of(watcher), "url": portal.url}
    chromium, times = find("Chromium", "chromium", "chromium-browser", "google-chrome"), []
    # Playwright runs an event loop on this thread, where Django will not use the database.
    with sync_playwright() as playwright, ThreadPoolExecutor(1) as worker:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.context.add_cookies([cookie])
        page.goto(f"{portal.url}/contracts/")
        for _ in range(rounds):
            run = worker.submit(load.suspect, watcher).result()
            page.wait_for_timeout(1000)
            started = time.perf_counter()
            stored = worker.submit(load.confirm, run)
            page.wait_for_function("() => !document.getElementById('alert-banner').hidden")
            times.append(time.perf_counter() - started)
            stored.result()
            worker.submit(load.mend, watcher).result()
            page.locator("#alert-banner").wait_for(state="hidden")
    return times


if __name__ == "__main__":
    sys.exit(main())
