"""`audition mock`."""

import argparse
import os
from contextlib import suppress
from pathlib import Path

from certification.engine.mock.host import Host, Respond
from certification.engine.mock.stand_in import Mock
from certification.engine.options import OptionError
from portal.cli.arguments import assignment, positive
from portal.cli.status import Status, UsageError
from registry.descriptions.bundle import Bundle
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import printable


def describe_specification(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="the files, folder or zip to mock")
    add("--param", action="append", type=assignment, default=[], metavar="K=V", help="params.K")


def describe(parser: argparse.ArgumentParser) -> None:
    describe_specification(parser)
    describe_port(parser)


def describe_port(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_port, default=0, metavar="N", help="on 127.0.0.1; default: a free one"
    )


def execute(arguments: argparse.Namespace) -> Status:
    bundle = Bundle.from_paths(arguments.paths)
    specification = read_specification(bundle)
    try:
        mock = Mock(specification, dict(arguments.param), bundle=bundle)
    except OptionError as error:
        raise UsageError(f"{error} Give it as --param NAME=VALUE.") from error
    host = host_of(mock.respond, arguments.port)
    with suppress(KeyboardInterrupt), host:
        lines = [f"A mock of {printable(specification.name)} listens at {host.address}"]
        lines += [f"Its WSDL is at {host.address}/?wsdl"] * mock.serves_wsdl
        print(*lines, "Press Ctrl+C to stop.", sep="\n", flush=True)
        host.wait()
    return Status.PASSED


def host_of(respond: Respond, port: int) -> Host:
    try:
        return Host(respond, port)
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise UsageError(f"Port {port}: {cause}. Choose another --port.") from error


def _port(text: str) -> int:
    return 0 if text == "0" else int(positive(int, 65_535)(text))
