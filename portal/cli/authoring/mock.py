"""`audition mock`."""

import argparse
from contextlib import suppress

from certification.engine.mock.stand_in import Mock
from certification.engine.options import OptionError
from portal.cli.hosting import describe_port, host_of
from portal.cli.sources import bundle_of, describe_params, describe_paths
from portal.cli.status import Status, UsageError
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import printable

EXAMPLES = {
    "Serve a stand-in on a free port, until Ctrl+C": "audition mock library",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_paths(parser)
    describe_params(parser)
    describe_port(parser)


def execute(arguments: argparse.Namespace) -> Status:
    bundle = bundle_of(arguments.paths)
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
