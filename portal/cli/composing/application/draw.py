"""`audition application draw`."""

import argparse

from certification.engine.selection.applications.drawing import drawing
from portal.cli.composing.application.inputs import application_at, describe_application
from portal.cli.output import describe_out, write
from portal.cli.status import Status

EXAMPLES = {
    "Draw the graph": "audition application draw agency --out agency.svg",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_application(parser)
    describe_out(parser, "the drawing")


def execute(arguments: argparse.Namespace) -> Status:
    application = application_at(arguments.path)
    write(arguments.out, drawing(application))
    return Status.PASSED
