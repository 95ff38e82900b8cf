"""`audition process paths`."""

import argparse
from collections.abc import Iterator
from typing import Any

from certification.engine.processes.analysis.paths import MOST_PATHS, ROUNDS, analyse
from portal.cli.arguments import positive
from portal.cli.composing.process import inputs
from portal.cli.composing.process.showing import reach_lines, show
from portal.cli.output import describe_json
from portal.cli.status import Status
from registry.descriptions.wording import count

THROUGH = {
    "infeasible": "No path can pass all of these.",
    "undecided": "No such path was found, though there may be one.",
}

EXAMPLES = {
    "List the paths with their conditions": "audition process paths loan/loan.bpel",
}


def describe_bounds(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "an activity or branch that the one path must pass; repeatable"
    add("--through", action="append", default=[], metavar="ID", help=about)
    about = f"rounds of a loop that are varied; default: {ROUNDS}"
    add("--rounds", type=positive(int, 25), default=ROUNDS, metavar="N", help=about)
    about = f"stop after so many paths; default: {MOST_PATHS}"
    add("--max-paths", type=positive(int, 100_000), default=MOST_PATHS, metavar="N", help=about)


def describe(parser: argparse.ArgumentParser) -> None:
    inputs.describe_process(parser)
    describe_bounds(parser)
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    process = inputs.process_of(arguments.paths)
    found = analyse(process, arguments.rounds, arguments.max_paths, arguments.through)
    show(arguments, found, _lines(found))
    return Status.INCONCLUSIVE if found.get("through") == "undecided" else Status.PASSED


def _lines(found: dict[str, Any]) -> Iterator[str]:
    for number, path in enumerate(found["paths"], 1):
        ending = path["outcome"] + (f" with {path['fault']}" if path["fault"] else "")
        yield from _path(f"Path {number}, {ending}", path)
    if "through" in found:
        yield THROUGH.get(found["through"], "")
        return
    for status in ("infeasible", "undecided"):
        for path in found[status]:
            yield from _path(status.title(), path)
    more = "" if found["complete"] else " There are more; see --max-paths."
    missed = f"{len(found['infeasible']):,} infeasible, {len(found['undecided']):,} undecided"
    yield f"{count(len(found['paths']), 'path')}, {missed}.{more}"
    yield from reach_lines(found)


def _path(title: str, path: dict[str, Any]) -> Iterator[str]:
    yield f"{title}: {' > '.join(path['branches']) or 'no decisions'}"
    for number, condition in enumerate(path["conditions"]):
        yield f"  {' and' if number else 'when'} {condition}"
    yield ""
