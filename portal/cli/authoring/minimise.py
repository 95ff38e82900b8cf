"""`audition minimise`."""

import argparse
import sys
from dataclasses import asdict

from certification.engine.options import OptionError
from certification.engine.selection.minimising import Minimised, Size, minimise
from portal.cli.arguments import positive
from portal.cli.output import as_json, describe_json, describe_out, write
from portal.cli.sources import bundle_of, describe_params, describe_paths, spare_sources
from portal.cli.status import Status, UsageError
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable

EXAMPLES = {
    "Drop the cases that add nothing": "audition minimise postage --out small.suite.yaml",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_paths(parser)
    describe_params(parser)
    add = parser.add_argument
    describe_out(parser, "the suite")
    add("--max-calls", type=positive(int), metavar="N", help="fit the suite into N calls")
    add("--first", action="append", default=[], metavar="CASE", help="keep this case, at the top")
    add("--keep-all", action="store_true", help="drop nothing, only order the cases")
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    specification = read_specification(bundle_of(arguments.paths))
    spare_sources(arguments.out, specification)
    names = {case.name for suite in specification.suites for case in suite.cases}
    for name in set(arguments.first) - names:
        raise UsageError(printable(f"--first: there is no case '{name}'."))
    try:
        *_, result = minimise(
            specification,
            dict(arguments.param),
            most_calls=arguments.max_calls,
            failed=arguments.first,
            keep_all=arguments.keep_all,
        )
    except OptionError as error:
        raise UsageError(f"{error} Give it as --param NAME=VALUE.") from error
    assert isinstance(result, Minimised)
    if arguments.out:
        write(arguments.out, result.suite.encode())
    if arguments.json:
        write(None, as_json(asdict(result)))
        return Status.PASSED
    print(end="" if arguments.out else result.suite)
    lines = [f"Dropped: {each}" for each in result.dropped]
    lines += [*result.notes, f"Before: {_told(result.before)}", f"After:  {_told(result.after)}"]
    print(*map(printable, lines), sep="\n", file=sys.stdout if arguments.out else sys.stderr)
    return Status.PASSED


def _told(size: Size) -> str:
    extent = f"{count(size.cases, 'case')}, {count(size.calls, 'call')}"
    caught = count(size.mutants_caught, "mutant")
    return f"{extent}; {count(size.covered, 'item')} covered, {caught} caught."
