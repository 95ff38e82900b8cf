"""What one check of a contract costs in CPU time, writes and storage, and what a million need."""

import argparse
import sys
from importlib import import_module

from benchmarks.portals import private_portal, worker
from portal.demo.examples.host import ExampleHost

CONTRACTS = 1_000_000
DAY = 86_400
INTERVALS = {"Daily": DAY, "Hourly": 3600, "Every 5 minutes": 300}
HOURS_KEPT, CHECK_DAYS_KEPT = 35 * 24, 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--checks", type=int, default=300)
    arguments = parser.parse_args()
    settings = {"serves": False, "AUDITION_ALLOW_NETWORK": "127.0.0.0/8"}
    with ExampleHost() as examples, private_portal(**settings) as portal, worker(portal) as process:
        costs = import_module("benchmarks.capacity.costs")  # needs Django to be set up
        cost = costs.of_a_check(arguments.checks, examples.endpoint("locator"), process.pid)
    print(f"\nOne check, of {cost.calls:.0f} calls:")
    for name, seconds in cost.seconds.items():
        print(f"  {name}: {seconds * 1000:.1f} ms of CPU time")
    print(f"  {cost.rows:.0f} rows written, and {cost.log / 1000:.1f} kB of write-ahead log")
    print(f"  {cost.kept / 1000:.1f} kB kept, and {cost.rollup / 1000:.1f} kB for each roll-up")
    print(f"  {cost.claim * 1000:.1f} ms under the lock that all workers share")
    print(f"\n| {CONTRACTS:,} contracts | {' | '.join(INTERVALS)} |")
    print("| --- " * (1 + len(INTERVALS)) + "|")
    columns = [needs(cost, interval) for interval in INTERVALS.values()]
    for title in columns[0]:
        print(f"| {title} | {' | '.join(_rounded(each[title]) for each in columns)} |")
    return 0


def needs(cost, interval):
    rate = CONTRACTS / interval
    rollups = HOURS_KEPT * min(3600 / interval, 1) + 365 - HOURS_KEPT / 24
    return {
        "Checks a second": rate,
        **{f"{name}, cores": rate * seconds for name, seconds in cost.seconds.items()},
        "Rows written a second": rate * cost.rows,
        "Write-ahead log, MB a second": rate * cost.log / 1e6,
        "Checks and their runs, GB": rate * CHECK_DAYS_KEPT * DAY * cost.kept / 1e9,
        "Roll-ups after a year, GB": CONTRACTS * rollups * cost.rollup / 1e9,
        "Share of time that the lock is held, %": rate * cost.claim * 100,
    }


def _rounded(figure):
    return f"{float(f'{figure:.2g}'):,g}"


if __name__ == "__main__":
    sys.exit(main())
