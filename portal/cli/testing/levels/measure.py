"""`audition levels measure`."""

import argparse
from pathlib import Path

from certification.engine.levels.baseline import Aims, measure_baseline
from certification.engine.levels.judging import TOLERANCE
from portal.cli.arguments import positive
from portal.cli.calling import describe_calling, options_of
from portal.cli.output import check_writable, write
from portal.cli.sources import bundle_of, spare_sources
from portal.cli.status import Status
from portal.cli.terminal import last_of
from registry.descriptions.formats.agreements.model import Agreement
from registry.descriptions.formats.agreements.native import levels_yaml
from registry.descriptions.formats.agreements.wsla_writer import wsla
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable

EXAMPLES = {
    "Write objectives from today's speed": (
        'audition levels measure postage --endpoint "$ENDPOINT" --out levels.yaml --plays 30'
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_calling(parser)
    add = parser.add_argument
    add(
        "--out",
        required=True,
        type=Path,
        metavar="FILE",
        help="where to write them: as YAML, or as WSLA if it ends in .xml",
    )
    add(
        "--case",
        action="append",
        default=[],
        metavar="'SUITE: CASE'",
        help="a case to time; repeatable; default: a few",
    )
    add(
        "--plays",
        type=positive(int, 200),
        metavar="N",
        help="how often to play each case; default: 100 or 200",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        "--percentile",
        type=positive(float, 100),
        metavar="P",
        help="bound this percentile, and not the mean",
    )
    add(
        "--tolerance",
        type=positive(float),
        default=TOLERANCE,
        metavar="SHARE",
        help=f"how far above the mean the bound lies; default: {TOLERANCE}",
    )


def execute(arguments: argparse.Namespace) -> Status:
    options, out = options_of(arguments), arguments.out
    specification = read_specification(bundle_of(arguments.paths, options))
    spare_sources(out, specification)
    check_writable(out)
    aims = Aims(
        cases=arguments.case,
        percentile=arguments.percentile,
        tolerance=arguments.tolerance,
        plays=arguments.plays,
    )
    measured = last_of(measure_baseline(specification, options, aims))
    for line in (*map(str, measured.objectives), *measured.notes):
        print(printable(line[:1].upper() + line[1:]))
    if not measured.objectives:
        return Status.INCONCLUSIVE
    agreement = Agreement(name=specification.name, objectives=measured.objectives)
    write(out, wsla(agreement) if out.suffix == ".xml" else levels_yaml(agreement).encode())
    print(f"Wrote {out}: {count(len(measured.objectives), 'objective')}.")
    return Status.PASSED
