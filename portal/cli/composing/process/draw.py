"""`audition process draw`."""

import argparse

from portal.cli.composing.process import inputs
from portal.cli.output import describe_out, write
from portal.cli.status import Status
from registry.descriptions.formats.bpel.drawing import diagram

EXAMPLES = {
    "Draw the process": "audition process draw loan/loan.bpel --out loan.svg",
}


def describe(parser: argparse.ArgumentParser) -> None:
    inputs.describe_process(parser)
    describe_out(parser, "the drawing")


def execute(arguments: argparse.Namespace) -> Status:
    process = inputs.process_of(arguments.paths)
    inputs.spare(process, arguments.out)
    write(arguments.out, diagram(process))
    return Status.PASSED
