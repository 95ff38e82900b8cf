"""How often the right match ranks first once an interface is renamed, reordered and retyped."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from benchmarks.mutations import RENAMINGS, mutated
from certification.engine.selection.matching import match_interfaces
from certification.engine.selection.ranking import digest_of, rank
from certification.engine.selection.signatures import Signature, signatures_of, stored
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_specification

TARGET = 0.9
MOST_REQUIRED = 100  # operations; the candidate keeps all of its own
OPERATIONS_ASKED = 10  # of each interface, so that the largest do not decide the figure


def interfaces(folders: list[Path], most: int) -> Iterator[list[Signature]]:
    """Each entry of a folder is one interface: a file, a zip or a folder."""
    for path in [each for folder in folders for each in sorted(folder.iterdir())[:most]]:
        try:
            found = signatures_of(read_specification(Bundle.from_paths([path])).interface)
        except SpecificationError:
            print(f"Passed over: {path.name}", file=sys.stderr)
            continue
        yield from [found] * bool(found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--size", type=int, default=1_000, help="at most N entries of each folder")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    random, asked, right = Random(arguments.seed), Counter(), Counter()
    wanted, listed = [], {}
    for signatures in interfaces(arguments.folders, arguments.size):
        changed = mutated(signatures, random)
        kinds, offered = {e.name: kind for e, kind in changed}, [each for each, _ in changed]
        required = random.sample(signatures, min(len(signatures), MOST_REQUIRED))
        for name, matches in islice(match_interfaces(required, offered).items(), OPERATIONS_ASKED):
            asked[kinds[name]] += 1
            right[kinds[name]] += bool(matches) and matches[0].offered.name == name
        listed[len(wanted)] = offered
        wanted.append(required[:OPERATIONS_ASKED])
    if not wanted:
        parser.error("these folders hold no interface")
    for kind in RENAMINGS:
        print(f"  {kind:<12} {right[kind]:>5} of {asked[kind]:>5}")
    share = right.total() / asked.total()
    print(f"Operations: {right.total():,} of {asked.total():,} rank first ({share:.1%}).")
    services = _services_ranked_first(wanted, listed)
    print(f"Interfaces: {services} of {len(wanted)} rank first ({services / len(wanted):.1%}).")
    return int(min(share, services / len(wanted)) < TARGET)


def _services_ranked_first(
    wanted: list[list[Signature]], listed: dict[int, list[Signature]]
) -> int:
    digests = [(key, digest_of(each)) for key, each in listed.items()]
    plain = {key: stored(each) for key, each in listed.items()}
    found = (rank(required, digests, lambda _keys: plain, most=3) for required in wanted)
    return sum(bool(best) and best[0].key == key for key, best in enumerate(found))


if __name__ == "__main__":
    sys.exit(main())
