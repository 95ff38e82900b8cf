"""`audition levels convert`."""

import argparse
import sys
from pathlib import Path

from portal.cli.status import Status
from portal.cli.testing.levels.agreements import agreement_in
from registry.descriptions.agreements.native import levels_yaml
from registry.descriptions.agreements.wsla_writer import wsla

EXAMPLES = {
    "Write them as WSLA": "audition levels convert levels.yaml --to wsla --out levels.xml",
}


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="YAML, WSLA or WS-Agreement")
    parser.add_argument("--to", required=True, choices=("yaml", "wsla"))


def execute(arguments: argparse.Namespace) -> Status:
    agreement = agreement_in(arguments.file)
    is_wsla = arguments.to == "wsla"
    sys.stdout.buffer.write(wsla(agreement) if is_wsla else levels_yaml(agreement).encode())
    return Status.PASSED
