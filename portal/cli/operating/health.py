"""`audition health`: a container's health check. It loads no Django, to be cheap."""

import argparse

from portal.cli.operating.local import add_data_option
from portal.cli.status import Status
from portal.telemetry import pulse

EXAMPLES = {"Ask after the process that uses a data folder": "audition health --data audition-data"}


def describe(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)
    parser.add_argument(
        "--live", action="store_true", help="pass even if it cannot reach the database or Redis"
    )


def execute(arguments: argparse.Namespace) -> Status:
    complaint = pulse.complaint(arguments.data, only_silence=arguments.live)
    print(complaint or "Well.")
    return Status.FAILED if complaint else Status.PASSED
