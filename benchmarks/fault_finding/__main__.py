"""Faults found and calls spent by Audition, two plain walks and Schemathesis."""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace

from benchmarks.fault_finding import tables
from benchmarks.fault_finding.scooter_service import Scooters
from benchmarks.fault_finding.shop_service import Shop
from benchmarks.fault_finding.testers import SCHEMATHESIS, TESTERS
from tests.support.servers import serve

SERVICES = (Shop, Scooters)


@dataclass(frozen=True)
class Trial:
    service: type
    fault: str | None
    calls: int
    complaints: dict[str, int]

    @property
    def first(self):
        return min(self.complaints.values(), default=None)


def trial(tester, kind, fault, seed):
    service = kind(fault)
    with serve(service) as endpoint:
        complaints = TESTERS[tester](service, endpoint, seed)
    said = f"{tester}, {kind.name}, {fault or 'correct'}: {service.calls} calls, {complaints}"
    print(said, file=sys.stderr)
    return Trial(kind, fault, service.calls, complaints)


def without_false_alarms(trials):
    """What a tester also says of the correct service does not find a fault."""
    alarms = {each.service: each.complaints for each in trials if not each.fault}
    for each in trials:
        own = {name: n for name, n in each.complaints.items() if name not in alarms[each.service]}
        yield replace(each, complaints=own) if each.fault else each


def arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fault_finding", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=4, help="runs at a time")
    parser.add_argument("--tester", action="append", choices=TESTERS, help="only this one")
    parser.add_argument("--fault", default="", help="only the faults whose names hold this text")
    chosen = parser.parse_args()
    chosen.tester = chosen.tester or list(TESTERS)
    if "Schemathesis" in chosen.tester and not SCHEMATHESIS.exists():
        parser.error(f"{SCHEMATHESIS} is missing. 'make compare' installs it.")
    if not any(chosen.fault in name for each in SERVICES for name in each.faults):
        parser.error(f"no fault's name holds {chosen.fault!r}")
    return chosen


def main():
    chosen = arguments()
    faults = {kind: [name for name in kind.faults if chosen.fault in name] for kind in SERVICES}
    cases = [(kind, name) for kind in SERVICES if faults[kind] for name in (None, *faults[kind])]
    with ProcessPoolExecutor(chosen.jobs) as pool:
        running = {
            tester: [pool.submit(trial, tester, *case, chosen.seed) for case in cases]
            for tester in chosen.tester
        }
        results = {
            tester: list(without_false_alarms([each.result() for each in trials]))
            for tester, trials in running.items()
        }
    print(tables.summary(results), tables.by_fault(results), sep="\n\n")


if __name__ == "__main__":
    main()
