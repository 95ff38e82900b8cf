"""`audition process test`."""

import argparse
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from certification.engine.processes.cases.files import misfits, write_cases
from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.judging import report_of
from certification.engine.processes.cases.model import Case
from certification.engine.processes.cases.touching import touched
from portal.cli.composing.process import inputs
from portal.cli.composing.process.cases import describe_generation, generate
from portal.cli.composing.process.showing import report_lines, show
from portal.cli.output import describe_json, warn, write
from portal.cli.status import Status, UsageError
from registry.descriptions.formats.bpel.changes import fingerprint
from registry.descriptions.formats.bpel.model import Process

MOST_HISTORY = 20

EXAMPLES = {
    "Run a case for each path": "audition process test loan",
    "Run the cases that `process cases` wrote": (
        "audition process test loan --cases loan.cases.yaml"
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    inputs.describe_process(parser)
    add("--cases", type=Path, metavar="FILE", help="run these, and generate none")
    add(
        "--version", default="", metavar="LABEL", help="the process's version, for the cases' rules"
    )
    add("--record", action="store_true", help="add each result to its history in --cases")
    describe_generation(parser)
    inputs.describe_tested_partners(parser)
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    if arguments.record and not arguments.cases:
        raise UsageError("--record needs --cases. `audition process cases` writes such a file.")
    process = inputs.process_of(arguments.paths)
    partners = inputs.partners_of(process, arguments, arguments.allow_side_effects)
    if arguments.cases:
        stored = inputs.cases_in(arguments.cases)
        report = report_of(partners, _chosen(stored, process, arguments), arguments.version)
        if arguments.record:
            _record(stored, report, arguments.version or fingerprint(process))
            write(arguments.cases, write_cases(process.name, stored))
    else:
        generator = Generator(process)
        report = report_of(partners, generate(generator, arguments)) | generator.reach
    show(arguments, report, report_lines(report))
    return Status[report["verdict"].upper()]


def _chosen(stored: list[Case], process: Process, arguments: argparse.Namespace) -> list[Case]:
    warn(each for case in stored for each in misfits(case, process))
    if not arguments.changed_since:
        return stored
    return touched(stored, inputs.process_of([arguments.changed_since], is_quiet=True), process)


def _record(stored: list[Case], report: dict[str, Any], version: str) -> None:
    when = datetime.now(UTC).isoformat(timespec="seconds")
    statuses = {each["case"]: each["status"] for each in report["cases"]}
    for case in (each for each in stored if each.name in statuses):
        entry = {"when": when, "version": version, "status": statuses[case.name]}
        case.history = [*case.history, entry][-MOST_HISTORY:]
