"""Builds the parser of the command line, with its help and its complaints."""

import argparse
import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn

from portal.cli.catalogue import EXAMPLES, GROUPS, Group
from portal.cli.status import Status

PURPOSE = "Test and certify SOAP and REST services."
PLAINER = {
    r"^argument ": "",
    r"^the following arguments are required:": "this needs",
    r": expected one argument$": " needs a value",
    r"invalid int value: (.*)$": r"\1 is not a whole number",
}


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=_Formatter, allow_abbrev=False, **settings)
        self.groups: Sequence[Group] = ()
        self.commands: dict[str, Parser] = {}
        self.examples: Mapping[str, str] = {}

    def format_help(self) -> str:
        sections = [super().format_help().rstrip()]
        width = max(map(len, self.commands), default=0)
        for group in self.groups:
            rows = (f"  {name:<{width}}  {purpose}" for name, purpose in group.commands.items())
            sections.append("\n".join((f"{group.title}:", *rows)))
        examples = (f"  # {purpose}\n  {line}" for purpose, line in self.examples.items())
        return "\n\n".join((*sections, "Examples:\n" + "\n\n".join(examples))) + "\n"

    def error(self, message: str) -> NoReturn:
        for pattern, plainer in PLAINER.items():
            message = re.sub(pattern, plainer, message)
        ending = "" if message.endswith((".", "?")) else "."
        advice = f"See '{self.prog} --help'."
        self.exit(Status.WRONG_INPUT, f"{self.prog}: {message}{ending}\n{advice}\n")

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Leaves nothing unknown, so that the command that was meant is the one to complain."""
        if self.commands and not args:
            self.exit(Status.WRONG_INPUT, self.format_help())
        self._check_options(args[:1] if self.commands else args)
        arguments, surplus = super().parse_known_args(args, namespace)
        paths = next((each for each in self._actions if each.dest == "paths"), None)
        for word in surplus:
            if word.startswith("-") or paths is None:
                self.error(f"'{word}' was not expected")
            arguments.paths = [*arguments.paths, self._get_value(paths, word)]  # after an option
        return arguments, []

    def _check_options(self, words: list[str]) -> None:
        """Before argparse does, which would only miss the option that was mistyped."""
        known = self._option_string_actions
        for word in words[: words.index("--")] if "--" in words else words:
            name = word.partition("=")[0]
            if name.startswith("--") and " " not in word and name not in known:
                self.error(f"there is no option '{name}'.{_hint(name, known)}")

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is None or value in action.choices:
            return
        hint = _hint(value, action.choices)
        if self.commands:
            self.error(f"there is no command '{value}'.{hint}")
        choices = hint or f" Choose from {', '.join(action.choices)}"
        raise argparse.ArgumentError(action, f"there is no '{value}'.{choices}")


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=28)

    def _format_action(self, action: argparse.Action) -> str:
        """Commands are listed by group instead."""
        return "" if action.nargs == argparse.PARSER else super()._format_action(action)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version  # slow to import

        print(f"audition {version('audition')}")
        parser.exit()


def parser_for(words: Sequence[str] | None = None) -> Parser:
    """Knows the options of the command that `words` call, or without them of every command."""
    parser = Parser(prog="audition", description=PURPOSE)
    about = "print the version and exit"
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help=about
    )
    parser.examples = EXAMPLES
    _add_commands(parser, GROUPS, words)
    return parser


def _add_commands(parser: Parser, groups: Sequence[Group], words: Sequence[str] | None) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    parser.groups = groups
    for group in groups:
        for name, purpose in group.commands.items():
            command = commands.add_parser(name, help=purpose, description=purpose)
            parser.commands[name] = command
            if words is None or name in words[:1]:
                module = f"{group.package}.{name.replace('-', '_')}"
                _describe(command, module, None if words is None else words[1:])


def _describe(parser: Parser, name: str, words: Sequence[str] | None) -> None:
    module = import_module(name)
    parser.examples = module.EXAMPLES
    if commands := getattr(module, "COMMANDS", None):
        _add_commands(parser, [Group("Commands", name, commands)], words)
    else:
        module.describe(parser)
        parser.set_defaults(execute=module.execute)


def _hint(word: str, known: Iterable[str]) -> str:
    begun = [each for each in known if each.startswith(word)]
    close = begun or get_close_matches(word.lower(), list(known), 1)
    return f" Did you mean '{close[0]}'?" if close else ""
