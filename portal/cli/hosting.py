"""What the commands that listen on a port share."""

import argparse
import os

from certification.engine.mock.host import Host, Respond
from portal.cli.arguments import positive
from portal.cli.status import UsageError


def describe_port(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=_port,
        default=0,
        metavar="N",
        help="the port to listen on, at 127.0.0.1; default: a free one",
    )


def host_of(respond: Respond, port: int) -> Host:
    try:
        return Host(respond, port)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UsageError(f"Port {port}: {cause}. Choose another --port.") from error


def _port(text: str) -> int:
    return 0 if text == "0" else int(positive(int, 65_535)(text))
