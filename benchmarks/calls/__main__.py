"""Checked calls per client CPU-second: Audition beside k6, zeep, Schemathesis and the ceiling."""

import argparse
import os
import platform
import shutil
import sys

from benchmarks.calls import generated, suites
from benchmarks.fault_finding.testers import SCHEMATHESIS

PARTS = ("suites", "generated")


def arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calls", description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1, help="multiplies each suite's calls")
    parser.add_argument("--only", choices=PARTS)
    chosen = parser.parse_args()
    if chosen.rounds < 1 or chosen.scale < 0.25:
        parser.error("Ask for one round and a scale of 0.25 at least; less is lost in start-up.")
    if chosen.only != "generated" and not shutil.which("k6"):
        parser.error("k6 is not on the PATH. It is on conda-forge: micromamba install k6")
    if chosen.only != "suites" and not SCHEMATHESIS.exists():
        parser.error(f"{SCHEMATHESIS} is missing. 'make bench' installs it.")
    return chosen


def main():
    chosen = arguments()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}.")
    print(f"Figures are the median (and range) of {chosen.rounds} rounds.\n")
    met = [
        chosen.only == "generated" or suites.compare(chosen.rounds, chosen.scale),
        chosen.only == "suites" or generated.compare(chosen.rounds),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
