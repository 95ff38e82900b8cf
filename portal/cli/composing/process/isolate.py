"""`audition process isolate`."""

import argparse
from dataclasses import replace
from pathlib import Path

from certification.engine.processes.isolation import StandIn, isolate, stand_ins_of
from certification.engine.processes.messages import overlaid
from portal.cli.arguments import assignment
from portal.cli.composing.process import inputs
from portal.cli.output import describe_out, write
from portal.cli.status import Status, UsageError
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.problems import did_you_mean

EXAMPLES = {
    "Replace every invoke by a value": (
        "audition process isolate loan/loan.bpel --out loan/isolated.bpel"
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    inputs.describe_process(parser)
    about = "an invoke, a receive or a whole partner link; repeatable; default: every invoke"
    add("--at", action="append", default=[], metavar="ID", help=about)
    inputs.describe_values(parser, "a value for the message; the others are generated")
    about = "the invoke throws this fault"
    add("--fault", action="append", type=assignment, default=[], metavar="ID=FAULT", help=about)
    add("--case", nargs=2, metavar=("FILE", "NAME"), help="take the answers from a stored case")
    describe_out(parser, "the process")


def execute(arguments: argparse.Namespace) -> Status:
    process = inputs.process_of(arguments.paths)
    inputs.spare(process, arguments.out)
    values, faults = inputs.values_of(arguments), dict(arguments.fault)
    known = _of_case(process, *arguments.case) if arguments.case else {}
    ids = [key for word in arguments.at for key in _meant(process, word)] + [*values, *faults]
    stand_ins = {}
    for key in ids or [each.id for each in process.invokes]:
        base = StandIn(fault=faults[key]) if key in faults else known.get(key, StandIn())
        stand_ins[key] = replace(base, values=overlaid(base.values, values.get(key, {})))
    write(arguments.out, isolate(process, stand_ins))
    return Status.PASSED


def _meant(process: Process, word: str) -> list[str]:
    on_link = [each.id for each in process.invokes if each.request.link.name == word]
    return [word] if word in process.activities else on_link or [word]


def _of_case(process: Process, file: str, name: str) -> dict[str, StandIn]:
    cases = {each.name: each for each in inputs.cases_in(Path(file)) if each.type != 1}
    if name not in cases:
        raise UsageError(f"{file} has no case '{name}' of the process.{did_you_mean(name, cases)}")
    return stand_ins_of(cases[name], process)
