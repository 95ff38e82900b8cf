"""What each feature costs through each interface, on a small and on a large specification."""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.calls.measuring import table
from benchmarks.features.commands import prepare, time_commands
from benchmarks.features.hosted import Tour, opened
from benchmarks.features.meter import Meter
from benchmarks.features.subjects import Subject, mocked

SUBJECTS = {
    "small": Subject(),
    "large": Subject(operations=200, states=15, cases=50, items=10, decisions=30),
}


def measure(meter, sizes, part):
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        opening = stack.enter_context(opened(meter, root)) if part != "commands" else None
        for size in sizes:
            prepare(subject := SUBJECTS[size], folder := root / size)
            with mocked(folder / "specification") as (endpoint, mock):
                if part != "portal":
                    time_commands(meter, subject, folder, endpoint, mock)
                stops = Tour(meter, subject, folder, endpoint, opening).stops() if opening else {}
                for features, stop in stops.items():
                    if meter.wants(features):
                        stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="a pattern for the features, such as 'mock'")
    parser.add_argument("--size", choices=SUBJECTS, help="default: both")
    parser.add_argument("--part", choices=("commands", "portal"), help="default: both")
    arguments = parser.parse_args()
    sizes = [arguments.size] if arguments.size else list(SUBJECTS)
    measure(meter := Meter(arguments.only), sizes, arguments.part)
    rows = (
        (*row, *(f"{cpu:.2f} ({elapsed:.2f})" for cpu, elapsed in costs), *[""] * len(sizes))
        for row, costs in sorted(meter.costs.items())
    )
    headings = ("Feature", "Interface", *(each.capitalize() for each in sizes))
    table("CPU-seconds, and elapsed seconds", headings, (each[: len(headings)] for each in rows))


if __name__ == "__main__":
    main()
