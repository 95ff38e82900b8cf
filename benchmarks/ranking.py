"""How long it takes to rank many services, each with its own interface, from what is stored."""

import argparse
import json
import sqlite3
import sys
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, process_time

from benchmarks.matching import interfaces
from benchmarks.mutations import mutated
from certification.engine.selection.ranking import digest_of, rank
from certification.engine.selection.signatures import Signature, stored
from portal.demo.examples.soap import SPECIFICATIONS

TARGET_SECONDS = 1
MOST_OFFERED, MOST_REQUIRED = 40, 10  # operations
SEARCHES = 20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, default=[SPECIFICATIONS], metavar="FOLDER")
    parser.add_argument("--size", type=int, default=10_000, help="services")
    arguments = parser.parse_args()
    random = Random(0)
    originals = [each[:MOST_OFFERED] for each in interfaces(arguments.folders, arguments.size)]
    database = sqlite3.connect(":memory:")
    database.execute("create table listed (id integer primary key, digest, signatures)")
    for key in range(arguments.size):
        offered = [each for each, _ in mutated(originals[key % len(originals)], random)]
        row = key, digest_of(offered), stored(offered)
        database.execute("insert into listed values (?, ?, ?)", row)
    times = [_search(database, random.choice(originals)[:MOST_REQUIRED]) for _ in range(SEARCHES)]
    wall, cpu = zip(*times, strict=True)
    print(f"{SEARCHES} searches among {arguments.size:,} services, their queries included:")
    print(f"median {median(wall):.3f} s, slowest {max(wall):.3f} s ({max(cpu):.3f} s of CPU)")
    return int(max(wall) >= TARGET_SECONDS)


def _search(database: sqlite3.Connection, required: list[Signature]) -> tuple[float, float]:
    def load(keys: list[int]) -> dict[int, str]:
        query = "select id, signatures from listed where id in (select value from json_each(?))"
        return dict(database.execute(query, [json.dumps(keys)]))

    started = perf_counter(), process_time()
    rank(required, database.execute("select id, digest from listed"), load)
    return perf_counter() - started[0], process_time() - started[1]


if __name__ == "__main__":
    sys.exit(main())
