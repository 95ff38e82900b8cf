"""`audition completion`."""

import argparse
from pathlib import Path

import shtab

from portal.cli.output import describe_out, write
from portal.cli.status import Status
from portal.cli.usage import Parser, parser_for

FILES = ("PATH", "FILE", "FILE-OR-URL", "JWKS", "REQUIRED", "CANDIDATE")

EXAMPLES = {
    "For bash": (
        "audition completion bash --out ~/.local/share/bash-completion/completions/audition"
    ),
    "For zsh, with ~/.zfunc on its fpath": "audition completion zsh --out ~/.zfunc/_audition",
    "For fish": "audition completion fish --out ~/.config/fish/completions/audition.fish",
}


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "shell", metavar="SHELL", choices=("bash", "zsh", "fish"), help="bash, zsh or fish"
    )
    describe_out(parser, "the script")


def execute(arguments: argparse.Namespace) -> Status:
    _mark_files(parser := parser_for())
    write(arguments.out, shtab.complete(parser, arguments.shell))
    return Status.PASSED


def _mark_files(parser: Parser) -> None:
    for action in parser._actions:
        if action.metavar == "DIR":
            vars(action)["complete"] = shtab.DIRECTORY
        elif action.metavar in FILES or action.type is Path:
            vars(action)["complete"] = shtab.FILE
    for command in parser.commands.values():
        _mark_files(command)
