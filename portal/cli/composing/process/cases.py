"""`audition process cases`."""

import argparse
import sys
from pathlib import Path

from certification.engine.processes.cases.files import write_cases
from certification.engine.processes.cases.generating import Generator
from certification.engine.processes.cases.model import Case
from portal.cli.composing.process import inputs
from portal.cli.composing.process.paths import describe_bounds
from portal.cli.composing.process.showing import reach_lines
from portal.cli.output import describe_out, remark, write
from portal.cli.status import Status, UsageError
from registry.descriptions.wording import count

EXTRAS = ("injections", "partners")

EXAMPLES = {
    "Write few, short cases that cover every branch": (
        "audition process cases loan --cover branches --out loan.cases.yaml"
    ),
}


def describe_generation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    about = "a case for each path (default), or few and short ones for all branches"
    add("--cover", choices=("paths", "branches"), default="paths", help=about)
    about = "only cases for what changed since this earlier version"
    add("--changed-since", type=Path, metavar="PATH", help=about)
    about = "also cases that inject each fault, or that call each partner alone; repeatable"
    add("--with", dest="extras", action="append", choices=EXTRAS, default=[], help=about)
    describe_bounds(parser)


def generate(generator: Generator, arguments: argparse.Namespace) -> list[Case]:
    if arguments.through:
        cases = generator.through(arguments.through)
    elif arguments.changed_since:
        cases = generator.for_changes(inputs.process_of([arguments.changed_since], is_quiet=True))
    elif arguments.cover == "branches":
        cases = generator.for_branches()
    else:
        cases = generator.for_paths(arguments.rounds, arguments.max_paths)
        cases += generator.without_optional_fields()
    cases += generator.for_injection() if "injections" in arguments.extras else []
    return cases + (generator.for_partners() if "partners" in arguments.extras else [])


def describe(parser: argparse.ArgumentParser) -> None:
    inputs.describe_process(parser)
    describe_generation(parser)
    describe_out(parser, "the cases")
    about = "leave out the cases at each threshold"
    parser.add_argument("--no-boundaries", action="store_true", help=about)


def execute(arguments: argparse.Namespace) -> Status:
    if arguments.out and arguments.out.exists():
        raise UsageError(f"{arguments.out} exists, and may hold edits. Remove it, or name another.")
    generator = Generator(process := inputs.process_of(arguments.paths))
    cases = generate(generator, arguments)
    if not (arguments.no_boundaries or arguments.through or arguments.changed_since):
        cases += generator.for_boundaries()
    if not cases:
        print("Nothing that can be reached has changed, so there are no cases.", file=sys.stderr)
        return Status.PASSED
    write(arguments.out, write_cases(process.name, cases))
    lines = [f"Made {count(len(cases), 'case')}.", *reach_lines(generator.reach)]
    remark(lines)
    return Status.PASSED
