"""`audition process draw`."""

import argparse
from pathlib import Path

from portal.cli.composing.process import inputs
from portal.cli.status import Status
from registry.descriptions.bpel.drawing import diagram

EXAMPLES = {
    "Draw the process": "audition process draw loan --out loan.svg",
}


def describe(parser: argparse.ArgumentParser) -> None:
    inputs.describe_process(parser)
    parser.add_argument("--out", type=Path, metavar="FILE", help="default: print it")


def execute(arguments: argparse.Namespace) -> Status:
    inputs.write(arguments.out, diagram(inputs.process_of(arguments.paths)))
    return Status.PASSED
