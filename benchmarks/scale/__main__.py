"""Times every page and API route over HTTP, as each role, on a portal that is full."""

import argparse
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.portals import private_portal

SETTINGS = {"AUDITION_INCOMING_LIMITS": "off", "AUDITION_ALLOW_NETWORK": "127.0.0.0/8"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--services", type=int, default=100_000, help="with 10 runs and 100 measurements each")
    add("--keep", type=Path, metavar="DIR", help="fill the database there, or use the one there")
    add("--calls", type=int, default=20, help="to each address")
    add("--only", default="", metavar="PATTERN", help="of the addresses to time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        Path(temporary).chmod(0o755)  # PostgreSQL may run as another user
        folder = (arguments.keep or Path(temporary)).resolve()
        (database := folder / "postgres").mkdir(0o700, parents=True, exist_ok=True)
        with private_portal(database, **SETTINGS) as portal:
            # These need Django to be set up.
            population = import_module("benchmarks.scale.population")
            timing = import_module("benchmarks.scale.timing")
            users, staged = population.populated(folder / "scenes.json", arguments.services)
            return timing.report(portal, users, staged, arguments.calls, arguments.only)


if __name__ == "__main__":
    sys.exit(main())
