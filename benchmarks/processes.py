"""Branch coverage of a process with many decisions in a row: python -m benchmarks.processes"""

import argparse
import sys
from time import process_time

from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import report_of
from certification.engine.processes.partners import Partners
from tests.certification.engine.processes.making import GET, process_of, put, when

TARGET_SECONDS = 5
CONDITIONS = {
    "a field each": "$in.o/f{n} > {n} + 5",
    "all on one field": "$in.o/n > {n} * 10",
    "all on one text": "$in.o/word = 'word {n}'",
    "on a running sum": "$i + $in.o/f{n} > {n} + 5",
    "on partners' answers": "$num.n > {n} + 5",
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=30)
    numbers, is_met = range(parser.parse_args().decisions), True
    fields = "".join(f'<xs:element name="f{n}" type="xs:int"/>' for n in numbers)
    for name, condition in CONDITIONS.items():
        decisions = (when(condition.format(n=n), put(f"$i + $in.o/f{n}", "$i")) for n in numbers)
        body = "".join(GET * ("$num" in condition) + each for each in decisions)
        start = process_time()
        process = process_of(body, fields=fields)
        report = report_of(Partners(process), Generator(process).for_branches())
        seconds, hits = process_time() - start, report["coverage"]["branches"].values()
        cases = len(report["cases"])
        print(f"{name}: {sum(hits)} of {len(hits)} branches, {cases} cases, {seconds:.1f} CPU s")
        is_met &= all(hits) and seconds <= TARGET_SECONDS
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
