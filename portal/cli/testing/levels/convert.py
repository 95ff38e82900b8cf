"""`audition levels convert`."""

import argparse
from pathlib import Path

from portal.cli.output import describe_out, write
from portal.cli.status import Status
from portal.cli.testing.levels.agreements import agreement_in
from registry.descriptions.formats.agreements.native import levels_yaml
from registry.descriptions.formats.agreements.wsla_writer import wsla

EXAMPLES = {
    "Write them as WSLA": "audition levels convert levels.yaml --to wsla --out levels.xml",
}


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="YAML, WSLA or WS-Agreement")
    parser.add_argument("--to", required=True, choices=("yaml", "wsla"), help="the format")
    describe_out(parser, "it")


def execute(arguments: argparse.Namespace) -> Status:
    agreement = agreement_in(arguments.file)
    is_wsla = arguments.to == "wsla"
    write(arguments.out, wsla(agreement) if is_wsla else levels_yaml(agreement))
    return Status.PASSED
