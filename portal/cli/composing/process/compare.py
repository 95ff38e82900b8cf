"""`audition process compare`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import report_of
from certification.engine.processes.cases.touching import touched
from certification.engine.processes.partners import Partners
from portal.cli.composing.process import inputs
from portal.cli.composing.process.showing import report_lines, show
from portal.cli.output import describe_json
from portal.cli.status import Status
from registry.descriptions.formats.bpel.changes import changes
from registry.descriptions.wording import series

EXAMPLES = {
    "Compare the process with what `process isolate` made of it": (
        "audition process compare loan/loan.bpel loan/isolated.bpel  # exits 1"
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("earlier", type=Path, metavar="OLD", help="a .bpel file, folder or zip")
    parser.add_argument("later", type=Path, metavar="NEW", help="its new version")
    about = "the cases to compare by; default: some for the branches and thresholds of OLD"
    parser.add_argument("--cases", type=Path, metavar="FILE", help=about)
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    earlier = inputs.process_of([arguments.earlier], is_quiet=True)
    later = inputs.process_of([arguments.later])
    if arguments.cases:
        cases = inputs.cases_in(arguments.cases)
    else:
        generator = Generator(earlier)
        cases = generator.for_branches() + generator.for_boundaries()
    report = report_of(Partners(later), touched(cases, earlier, later))
    report["changes"] = changes(earlier, later)
    show(arguments, report, _lines(report))
    return Status[report["verdict"].upper()] if any(report["changes"].values()) else Status.PASSED


def _lines(report: dict[str, Any]) -> Iterator[str]:
    found = [
        f"{how.title()}: {series(ids, most=20)}." for how, ids in report["changes"].items() if ids
    ]
    if found:
        yield from (*found, "", *report_lines(report))
    else:
        yield "No activity differs."
