"""`audition strength`."""

import argparse
from collections.abc import Iterator
from dataclasses import asdict

from certification.engine.mock.scores import (
    Fate,
    Measured,
    Measuring,
    Score,
    Strength,
    Unmeasurable,
)
from certification.engine.mock.strength import MOST_MUTANTS, strength
from certification.engine.options import OptionError
from portal.cli.arguments import positive
from portal.cli.output import as_json, describe_json, say, write
from portal.cli.sources import bundle_of, describe_params, describe_paths
from portal.cli.status import Status, UsageError
from portal.cli.terminal import progress_bar
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable

CATCHERS = {"protocol": "The protocol catches", "suites": "The suites catch"}

EXAMPLES = {
    "Try a sample of 20 faulty services": "audition strength files --mutants 20",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_paths(parser)
    describe_params(parser)
    add = parser.add_argument
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="another seed tries other values; default: 0",
    )
    add(
        "--mutants",
        type=positive(int),
        default=MOST_MUTANTS,
        metavar="N",
        help=f"try a sample of at most N faulty services; default: {MOST_MUTANTS}",
    )
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    specification = read_specification(bundle_of(arguments.paths))
    events = strength(specification, dict(arguments.param), arguments.seed, arguments.mutants)
    try:
        result = _follow(events)
    except (OptionError, Unmeasurable) as error:
        raise UsageError(printable(str(error))) from error
    if arguments.json:
        write(None, as_json(asdict(result)))
    else:
        say(_lines(result))
    return Status.PASSED


def _follow(events: Iterator[Measuring | Measured]) -> Strength:
    with progress_bar() as show:
        for event in events:
            if isinstance(event, Measured):
                return event.strength
            show(event.activity, event.done, event.mutants, f"{event.done} of {event.mutants}")
    raise AssertionError("a measurement ends with its result")


def _lines(result: Strength) -> Iterator[str]:
    yield from _section("Nothing catches a service in which:", result.survivors)
    yield from _section("An audition is inconclusive for a service in which:", result.undecided)
    if len(result.scores) > 1:
        missed = [each for each in result.mutants if list(each.caught_by) == ["suites"]]
        yield from _section("Only the suites catch a service in which:", missed)
    yield from result.notes
    if same := sum(not each.differs for each in result.mutants):
        yield f"Not counted: {count(same, 'mutant')} that answered just as the right mock does."
    for judge, score in result.scores.items():
        yield f"{CATCHERS[judge]} {_share(score)}."
    if len(result.scores) > 1:
        yield f"Together they catch {_share(result.together)}."


def _section(title: str, fates: list[Fate]) -> list[str]:
    return [title, *(f"  {each.place}: {each.description}" for each in fates), ""] if fates else []


def _share(score: Score) -> str:
    # Rounded down, so that 100% means all.
    percent = score.caught * 100 // max(score.of, 1)
    return f"{score.caught:,} of {count(score.of, 'mutant')} ({percent}%)"
