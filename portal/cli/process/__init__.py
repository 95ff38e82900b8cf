"""`audition process`."""

import argparse
from importlib import import_module
from typing import Any

from portal.cli.status import Status

# Each is a module with `describe` and `execute`. Only the one that is called is imported.
COMMANDS = {
    "paths": "List the paths with their conditions, and what no path can reach.",
    "cases": "Write cases to a file, to be edited and run again.",
    "test": "Run generated or stored cases.",
    "inject": "Inject faults into partner calls, and report what comes of them.",
    "isolate": "Write the process with chosen invokes and receives replaced by values.",
    "compare": "Say what a new version changes, and which cases that touches.",
    "draw": "Write the process as SVG.",
    "serve": "Run the process as a SOAP service.",
}


class _Lazily(argparse.ArgumentParser):
    """Learns its options when it is first asked to parse."""

    def parse_known_args(self, *words: Any, **named: Any) -> Any:
        module = import_module(f"{__name__}.{self.prog.rpartition(' ')[2]}")
        module.describe(self)
        self.set_defaults(subcommand=module.execute)
        return super().parse_known_args(*words, **named)


def describe(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND", parser_class=_Lazily)
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose, description=purpose)


def execute(arguments: argparse.Namespace) -> Status:
    return Status(arguments.subcommand(arguments))
