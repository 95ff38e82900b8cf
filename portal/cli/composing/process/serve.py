"""`audition process serve`."""

import argparse
from contextlib import suppress

from certification.engine.processes.serving import Service
from portal.cli.composing.process import inputs
from portal.cli.hosting import describe_port, host_of
from portal.cli.status import Status
from registry.descriptions.wording import printable, series

EXAMPLES = {
    "Serve it with made-up partners, until Ctrl+C": "audition process serve loan/loan.bpel",
}


def describe(parser: argparse.ArgumentParser) -> None:
    inputs.describe_process(parser)
    inputs.describe_partners(parser)
    describe_port(parser)
    about = "an address on another server that the process may assign to a link, and call"
    parser.add_argument("--allow-address", action="append", default=[], metavar="URL", help=about)


def execute(arguments: argparse.Namespace) -> Status:
    process = inputs.process_of(arguments.paths)
    partners = inputs.partners_of(process, arguments, may_call=True)
    service = Service(partners, [inputs.checked(each) for each in arguments.allow_address])
    host = host_of(service.respond, arguments.port)
    service.deployment.address = f"{host.address}/"
    lines = [f"{process.name} listens at {host.address}/", f"Its WSDL is at {host.address}/?wsdl"]
    if isolated := [name for name, each in partners.given.items() if each.is_isolated]:
        lines.append(f"Calls to {series(isolated)} get made-up answers; see --partner.")
    with suppress(KeyboardInterrupt), service, host:
        print(*map(printable, lines), "Press Ctrl+C to stop.", sep="\n", flush=True)
        host.wait()
    return Status.PASSED
