"""`audition serve`: the whole portal in one command."""

import argparse
import os
import socket
import tempfile
from contextlib import ExitStack, suppress
from ipaddress import ip_network
from urllib.parse import urlsplit

from portal.cli.operating.local import add_data_option, data_folder, load_safe_settings
from portal.cli.status import Status, UsageError
from portal.demo.hosting import hosted_examples

LOOPBACK, PORT = "127.0.0.1", 8000

EXAMPLES = {"Serve an empty portal until Ctrl+C": "audition serve --port 8080 --data my-portal"}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--demo", action="store_true", help="start example services and an account to try")
    add("--port", type=int, metavar="N", help=f"the port to listen on; default: {PORT}")
    add("--host", metavar="ADDRESS", help=f"where to listen; default: {LOOPBACK}")
    add_data_option(parser)
    add(
        "--allow-network",
        action="append",
        default=os.environ.get("AUDITION_ALLOW_NETWORK", "").replace(",", " ").split(),
        metavar="CIDR",
        help="admit services in this private range, with no proof of control; repeatable",
    )


def execute(arguments: argparse.Namespace) -> int:
    host, port = _place(arguments)
    _check(arguments, host, port)
    if arguments.demo:
        # A password that everyone knows has no place in a shared database.
        for name in ("DATABASE_URL", "REDIS_URL", "AUDITION_URL", "AUDITION_MAIL_URL"):
            if os.environ.pop(name, ""):
                print(f"The demo keeps to this machine, and ignores {name}.")
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        data = stack.enter_context(data_folder(arguments.data))
        tempfile.tempdir = str(data / "tmp")  # large uploads are spooled there
        demo_port = stack.enter_context(hosted_examples(data)) if arguments.demo else 0
        # A public portal's address cannot be guessed from where it listens.
        if not os.environ.get("AUDITION_URL") and (
            host == LOOPBACK or not os.environ.get("DATABASE_URL")
        ):
            os.environ["AUDITION_URL"] = _address(listener)
        os.environ.update(
            AUDITION_ALLOW_NETWORK=",".join(arguments.allow_network),
            AUDITION_DEMO_PORT=str(demo_port),
        )
        load_safe_settings(data)
        from portal.runtime.web import serve  # needs the settings above

        serve(listener)
    return Status.PASSED


def _place(arguments: argparse.Namespace) -> tuple[str, int]:
    text = "" if arguments.demo else os.environ.get("AUDITION_LISTEN", "")
    try:
        usual = urlsplit(f"//{text}")
        port = (usual.port or PORT) if arguments.port is None else arguments.port
    except ValueError as error:
        raise UsageError(f"AUDITION_LISTEN is '{text}'. Write it like 0.0.0.0:8000.") from error
    return arguments.host or usual.hostname or LOOPBACK, port


def _check(arguments: argparse.Namespace, host: str, port: int) -> None:
    if arguments.demo and host != LOOPBACK:
        raise UsageError(f"The demo listens on {LOOPBACK} only. Leave out --host.")
    if not 0 <= port <= 65_535:
        raise UsageError(f"--port {port} is not a port. Give one from 1 to 65535.")
    for network in arguments.allow_network:
        try:
            ip_network(network, strict=False)
        except ValueError as error:
            message = f"--allow-network '{network}' is not a range. Write it like 10.0.0.0/8."
            raise UsageError(message) from error


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise UsageError(
            f"Port {port} on {host} cannot be used: {cause}. Choose another with --port."
        ) from error


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://{LOOPBACK if host == '0.0.0.0' else '[::1]' if ':' in host else host}:{port}"
