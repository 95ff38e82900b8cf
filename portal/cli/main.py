"""The `audition` command."""

import argparse
import io
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from portal.cli.status import Status, UsageError

# Each is a module with `describe(parser)` and `execute(arguments)`, imported only when called.
COMMANDS = {
    "serve": "Run the portal.",
    "inspect": "Say what a specification holds, and what is wrong with it.",
    "export": "Write a protocol or suite as YAML, PlantUML, XMI or SVG.",
    "sample": "Write valid requests for each operation.",
    "run": "Audition a service against a specification.",
    "mock": "Serve a stand-in that obeys a specification.",
    "strength": "Say which faults a specification would catch, and which not.",
    "record": "Write a suite that pins how a service answers today.",
    "levels": "Measure, check or convert service levels.",
    "minimise": "Write the smallest part of a suite that tests as much.",
    "match": "Match a required interface with a candidate's.",
    "application": "List an application's paths, draw it, or try a service for a component.",
    "process": "Analyse, test or serve a BPEL process.",
    "submit": "Start a run on a portal, follow it, and exit with its verdict.",
    "publish": "Publish a version of a standards body's specification on a portal.",
    "verify": "Check a certificate's signature, status and evidence.",
    "operator": "Print a link that makes an operator, or mend an account.",
    "rotate-key": "Have a portal sign with a new key.",
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="audition", description="Test and certify SOAP and REST services."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if words[:1] == [name]:
            module = import_module(f"portal.cli.{name.replace('-', '_')}")
            module.describe(command)
            command.set_defaults(execute=module.execute)
    arguments = parser.parse_args(words)
    status = _execute(arguments)
    try:
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def _execute(arguments: argparse.Namespace) -> int:
    from registry.descriptions.problems import SpecificationError

    try:
        return int(arguments.execute(arguments))
    except (UsageError, SpecificationError) as error:
        print(error, file=sys.stderr)
        return Status.WRONG_INPUT
    except BrokenPipeError:
        return Status.READER_GONE
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return Status.INTERRUPTED
    except Exception:
        # Left alone, Python would exit with 1, which accuses the service.
        traceback.print_exc()
        print("This is a fault in Audition, not in the service.", file=sys.stderr)
        return Status.OUR_ERROR
