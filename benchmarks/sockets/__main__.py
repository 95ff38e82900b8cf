"""Holds many websockets open on one web server, and times each event's way to each of them."""

import argparse
import asyncio
import resource
import statistics
import sys
from importlib import import_module

from benchmarks.portals import private_portal
from benchmarks.sockets.pages import DirectoryPage, RunPage

TARGET_SECONDS = 0.5
CONNECTING_AT_ONCE = 20
SETTLING_SECONDS = 5


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sockets", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=20, help="of events")
    arguments = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    # All the pages come from one address, and would share one visitor's allowance.
    settings = {"AUDITION_ALLOW_NETWORK": "127.0.0.0/8", "AUDITION_INCOMING_LIMITS": "off"}
    with private_portal(**settings) as portal:
        events = import_module("benchmarks.sockets.events").Events()
        half = arguments.sockets // 2
        kinds = {
            "Directory": [DirectoryPage(portal.port, events.ticket) for _ in range(half)],
            "Runs": [RunPage(portal.port, *events.seat(n)) for n in range(half)],
        }
        asyncio.run(watch([*kinds["Directory"], *kinds["Runs"]], events, arguments.seconds))
    return report(kinds, events, arguments.seconds)


async def watch(pages, events, seconds):
    async with asyncio.TaskGroup() as group:
        listening = []
        for start in range(0, len(pages), CONNECTING_AT_ONCE):
            batch = pages[start : start + CONNECTING_AT_ONCE]
            await asyncio.gather(*(each.connect() for each in batch))
            listening += [group.create_task(each.listen()) for each in batch]
        await asyncio.to_thread(events.happen, seconds)
        await asyncio.sleep(SETTLING_SECONDS)
        for each in listening:
            each.cancel()


def report(kinds, events, seconds):
    print(f"\n{'Pages':<12}{'Sockets':>9}{'Events':>9}{'Lost':>7}{'Median':>11}{'p95':>11}")
    is_met = True
    for title, pages in kinds.items():
        pairs = [(events.times[each.topic], each.arrivals) for each in pages]
        delays = [came - sent for pair in pairs for sent, came in zip(*pair, strict=False)]
        lost = sum(len(sent) - len(came) for sent, came in pairs)
        median, p95 = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
        figures = f"{len(pages):>9,}{len(delays):>9,}{lost:>7,}"
        print(f"{title:<12}{figures}{median * 1000:>8.0f} ms{p95 * 1000:>8.0f} ms")
        is_met = is_met and not lost and p95 < TARGET_SECONDS
    fetches = sum(each.fetches for each in kinds["Directory"]) / (seconds + SETTLING_SECONDS)
    print(f"\nMeanwhile the directory was fetched anew {fetches:.0f} times a second.")
    print(f"The target is no loss, and {TARGET_SECONDS * 1000:.0f} ms at the 95th percentile.")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
