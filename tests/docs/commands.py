"""Writes the command reference from the parser: `python -m tests.docs.commands`."""

import argparse
import re

from portal.cli.calling import CALLING
from portal.cli.usage import parser_for
from tests.docs.pages import CHECKOUT

PAGE = CHECKOUT / "docs/reference/commands.md"
MARK = "<!-- The rest is written by `python -m tests.docs.commands`. -->\n"
SHARED = {CALLING: "Calling options", "reports": "Report options"}
TOPICS = {
    "run": "../testing/auditions.md",
    "record": "../testing/recording.md",
    "levels": "../formats/service-levels.md",
    "init": "#starting-a-specification",
    "inspect": "../formats/specifications.md",
    "sample": "../testing/values.md",
    "mock": "../testing/mock.md",
    "strength": "../testing/mock.md#strength",
    "minimise": "../testing/mock.md#minimising-a-suite",
    "match": "../testing/matching.md",
    "application": "../formats/applications.md",
    "process": "../testing/processes.md",
    "submit": "../guides/provider.md",
    "publish": "../guides/standards-body.md",
    "verify": "../formats/certificates.md",
}


def below(parser):
    """It, and every command under it."""
    yield parser
    for command in parser.commands.values():
        yield from below(command)


def page():
    return PAGE.read_text().partition(MARK)[0] + "\n\n".join([MARK.strip(), *_blocks()]) + "\n"


def _blocks():
    top = parser_for()
    for group in top.commands["run"]._action_groups:
        if group.title in SHARED:
            yield from (f"## {SHARED[group.title]}", _table(group._group_actions))
    for group in top.groups:
        yield f"## {group.title}"
        for name in group.commands:
            for command in below(top.commands[name]):
                yield from filter(None, _command(command))


def _command(parser):
    name = parser.prog.removeprefix("audition ")
    groups = parser._action_groups
    shared = [SHARED[each.title] for each in groups if each.title in SHARED]
    links = [f"the [{each.lower()}](#{each.lower().replace(' ', '-')})" for each in shared]
    topic = f" [More]({TOPICS[name]})." if name in TOPICS else ""
    yield f"#{'#' * len(parser.prog.split())} {parser.prog}"
    yield parser.description + topic + f" It takes {' and '.join(links)}." * bool(links)
    if not parser.commands:
        yield _table(a for each in groups if each.title not in SHARED for a in each._group_actions)
        yield "\n".join(("```sh", *parser.examples.values(), "```"))


def _table(actions):
    rows = [f"| `{_form(each)}` | {_meaning(each)} |" for each in actions if each.dest != "help"]
    return "\n".join(("| Argument | Meaning |", "| --- | --- |", *rows)) if rows else ""


def _form(action):
    value = action.metavar or "\\|".join(action.choices or ())
    value = " ".join(value) if isinstance(value, tuple) else value
    value = {argparse.ONE_OR_MORE: "{}...", "*": "[{}...]"}.get(action.nargs, "{}").format(value)
    return " ".join(filter(None, (*action.option_strings, value)))


def _meaning(action):
    text = re.sub(r"(--[a-z-]+|\$[A-Z_]+|'.*\|.*')", r"`\1`", action.help).replace("|", "\\|")
    text = text if text.startswith(("params.", "bash")) else text[0].upper() + text[1:]
    return text + ("; required" if action.required and action.option_strings else "")


if __name__ == "__main__":
    PAGE.write_text(page())
