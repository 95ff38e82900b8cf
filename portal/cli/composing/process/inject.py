"""`audition process inject`."""

import argparse
from collections.abc import Iterator
from typing import Any

from certification.engine.processes.cases.generating import DELAY, Generator
from certification.engine.processes.cases.judging import injection_report
from certification.engine.values.injection import KINDS
from portal.cli.arguments import positive
from portal.cli.composing.process import inputs
from portal.cli.composing.process.showing import finding_lines, show
from portal.cli.output import describe_json
from portal.cli.status import Status
from registry.descriptions.wording import count, series

EXAMPLES = {
    "See what a slow partner does": "audition process inject loan --at Reserve --fault delay",
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    inputs.describe_process(parser)
    add(
        "--at",
        action="append",
        default=[],
        metavar="ID",
        help="an invoke to inject at; repeatable; default: each",
    )
    add(
        "--fault",
        action="append",
        choices=KINDS,
        help="the kind of fault; repeatable; default: each",
    )
    about = f"the length of a delay, in virtual time; default: {DELAY}"
    add("--seconds", type=positive(float, 1e9), default=DELAY, metavar="N", help=about)
    about = "another noise, or other wrong data"
    add("--variant", type=positive(int, 1_000), default=1, metavar="N", help=about)
    inputs.describe_values(parser, "wrong data of your own for an invoke's answer")
    inputs.describe_tested_partners(parser)
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    process = inputs.process_of(arguments.paths)
    partners = inputs.partners_of(process, arguments, arguments.allow_side_effects)
    values = inputs.values_of(arguments)
    ids, kinds = arguments.at or list(values), arguments.fault or KINDS[3 * bool(values) :]
    cases = Generator(process).for_injection(
        ids, kinds, arguments.seconds, arguments.variant - 1, values
    )
    report = injection_report(partners, cases)
    tried = {each for case in cases for each in case.rules.needs}
    report["untried"] = [
        e.id for e in process.invokes if e.id not in tried and e.id in (ids or [e.id])
    ]
    show(arguments, report, _lines(report))
    return Status[report["verdict"].upper()]


def _lines(report: dict[str, Any]) -> Iterator[str]:
    for case in report["cases"]:
        yield f"{case['case']}: {case['behaviour']['outcome']}" + f" with {case['ending']}" * bool(
            case["ending"]
        )
    yield from finding_lines(report)
    injections, findings = len(report["cases"]), len(report["findings"])
    yield ""
    yield f"{count(injections, 'injection')}, {count(findings, 'finding')}."
    if report["untried"]:
        yield f"Nothing was injected at {series(report['untried'])}: no run gets an answer there."
