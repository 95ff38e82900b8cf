"""How long the portal takes to rank many listed services, each with its own interface.

It uses a database of its own: SQLite, or with --postgres a private PostgreSQL.
"""

import argparse
import os
import sys
import tempfile
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, process_time

import django
from django.core.management import call_command

from benchmarks.matching import interfaces
from certification.engine.selection.signatures import stored
from portal.demo.examples.soap import SPECIFICATIONS
from portal.runtime.heap import settle_in
from tests.support.programs import private_postgres

TARGET_SECONDS = 1
MOST_OFFERED, MOST_REQUIRED = 40, 10  # operations
SEARCHES = 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[SPECIFICATIONS], metavar="FOLDER")
    parser.add_argument("--size", type=int, default=10_000, help="services")
    parser.add_argument("--postgres", action="store_true")
    arguments = parser.parse_args()
    random = Random(0)
    originals = [each[:MOST_OFFERED] for each in interfaces(arguments.folders, arguments.size)]
    with ExitStack() as stack:
        _set_up(stack, arguments.postgres)
        asker = import_module("benchmarks.listings").populate(originals, arguments.size, random)
        settle_in()  # as `audition serve` does
        times = [_search(asker, random.choice(originals)[:MOST_REQUIRED]) for _ in range(SEARCHES)]
    wall, cpu = zip(*times, strict=True)
    print(f"{SEARCHES} searches among {arguments.size:,} listed services, their queries included:")
    print(f"median {median(wall):.3f} s, slowest {max(wall):.3f} s ({max(cpu):.3f} s of CPU)")
    return int(max(wall) >= TARGET_SECONDS)


def _set_up(stack, is_postgres):
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    if is_postgres:
        os.environ["DATABASE_URL"] = f"{stack.enter_context(private_postgres())[1]}/postgres"
    os.environ.update(
        AUDITION_DATA=stack.enter_context(tempfile.TemporaryDirectory()),
        AUDITION_SECRET_KEY="benchmark" * 8,
        DJANGO_SETTINGS_MODULE="portal.settings",
    )
    django.setup()
    call_command("migrate", verbosity=0)


def _search(asker, required):
    ranked = import_module("certification.selections.ranking").ranked
    started = perf_counter(), process_time()
    if not any(ranked(asker, stored(required)).values()):
        sys.exit("A search found nothing, though every interface has its likes.")
    return perf_counter() - started[0], process_time() - started[1]


if __name__ == "__main__":
    sys.exit(main())
