"""The memory of a long run against that of one a tenth as long: a suite, and generated tests."""

import argparse
import sys

from benchmarks.calls.measuring import AUDITION, execute, table
from benchmarks.calls.orders import REST, SOAP
from benchmarks.server import serving

TARGET = 1.2
RUNS = {
    "A suite": (SOAP, ("--strategy", "suite", "--repeat")),
    "Generated tests": (REST, ("--strategy", "disciplined", "--max-calls")),
}


def megabytes(server, style, options, calls):
    endpoint, (_, before) = server.endpoint(f"{style.name}/small"), server.counts()
    command = [AUDITION, "run", style.specification, "--endpoint", endpoint, "--concurrency", 16]
    result = execute([*command, *options, calls])
    served = server.counts()[1] - before
    # Generated tests keep back a fiftieth of their budget for tidying up.
    if result.status or served < 0.97 * calls:
        sys.exit(f"The run made {served:,} of {calls:,} calls, and said:\n{result.output}")
    return result.kilobytes / 1_000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=1_000_000, help="of the longer run")
    sizes = (calls := parser.parse_args().calls) // 10, calls
    with serving(SOAP.answers() | REST.answers()) as server:
        peaks = {name: [megabytes(server, *run, n) for n in sizes] for name, run in RUNS.items()}
    rows = ((name, f"{a:.1f}", f"{b:.1f}", f"{b / a:.2f}") for name, (a, b) in peaks.items())
    table("Peak resident memory, MB", ("Run", *(f"{n:,} calls" for n in sizes), "Ratio"), rows)
    ratio = max(long / short for short, long in peaks.values())
    print(f"\nThe higher ratio is {ratio:.2f}; the target is {TARGET} at most.")
    return int(ratio > TARGET)


if __name__ == "__main__":
    sys.exit(main())
