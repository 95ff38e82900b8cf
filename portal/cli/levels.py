"""`audition levels`."""

import argparse
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

from certification.engine.credentials.model import CredentialError
from certification.engine.levels.baseline import Aims, measure_baseline
from certification.engine.levels.check import Checked, check
from certification.engine.levels.judging import TOLERANCE
from certification.engine.levels.usage import judge_window
from portal.cli.arguments import positive
from portal.cli.record import last_of
from portal.cli.run import describe_calling, options_of, write
from portal.cli.sources import bundle_of
from portal.cli.status import Status, UsageError
from registry.descriptions.agreements.fitting import fitted
from registry.descriptions.agreements.model import Agreement
from registry.descriptions.agreements.native import levels_yaml
from registry.descriptions.agreements.reader import read_agreement
from registry.descriptions.agreements.wsla_writer import wsla
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count, printable

KINDS = {"behaviour": "Wrong behaviour", "slowness": "Slowness", "outage": "Outage"}
SIGNS = {"good": "no", "bad": "yes", "unknown": "cannot tell"}


def describe(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    measure = actions.add_parser("measure", help="time cases, and write objectives from that")
    describe_calling(measure)
    add = measure.add_argument
    add("--out", required=True, type=Path, metavar="FILE", help="YAML, or WSLA if it ends in .xml")
    add("--case", action="append", default=[], metavar="'SUITE: CASE'", help="default: a few")
    add("--plays", type=positive(int, 200), metavar="N", help="of each case; default: 100 or 200")
    add = measure.add_mutually_exclusive_group().add_argument
    add("--percentile", type=positive(float, 100), metavar="P", help="bound this, not the mean")
    add(
        "--tolerance",
        type=positive(float),
        default=TOLERANCE,
        metavar="SHARE",
        help=f"above the mean; default: {TOLERANCE}",
    )
    measure.set_defaults(act=_measure)

    once = actions.add_parser("check", help="run the suites once, and judge the objectives")
    describe_calling(once)
    once.add_argument("--levels", required=True, type=Path, metavar="FILE", help="the objectives")
    once.add_argument("--mode", choices=("strong", "soft"), default="strong")
    once.add_argument("--json", type=Path, metavar="FILE", help="write the outcome as JSON")
    once.set_defaults(act=_check)

    convert = actions.add_parser("convert", help="write an agreement as YAML or WSLA")
    convert.add_argument("file", type=Path, metavar="FILE", help="YAML, WSLA or WS-Agreement")
    convert.add_argument("--to", required=True, choices=("yaml", "wsla"))
    convert.set_defaults(act=_convert)


def execute(arguments: argparse.Namespace) -> Status:
    try:
        return Status(arguments.act(arguments))
    except CredentialError as error:
        print(printable(str(error)), file=sys.stderr)
        return Status.INCONCLUSIVE


def _measure(arguments: argparse.Namespace) -> Status:
    options, out = options_of(arguments), arguments.out
    specification = read_specification(bundle_of(arguments.paths, options))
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


def _check(arguments: argparse.Namespace) -> Status:
    options = replace(options_of(arguments), mode=arguments.mode)
    specification = read_specification(bundle_of(arguments.paths, options))
    objectives = fitted(_read(arguments.levels).objectives, specification.suites)
    checked: Checked = last_of(check(specification, options, objectives))
    windowed = (each for each in objectives if each.window and each.is_measurable)
    standings = [*checked.standings, *(judge_window(each, checked.usage) for each in windowed)]
    if arguments.json:
        outcome = asdict(replace(checked, standings=standings))
        write(arguments.json, json.dumps(outcome, indent=2).encode())
    for each in standings:
        print(printable(f"{each.status:<9}{each.objective}. {each.message}"))
    for kind, sign in checked.signs.items():
        print(printable(f"{KINDS[kind]}: {SIGNS[sign]}. {checked.reasons.get(kind, '')}".strip()))
    signs = {*checked.signs.values(), *("bad" for each in standings if each.status == "breached")}
    is_unmeasured = standings and all(each.status == "unknown" for each in standings)
    if "bad" in signs:
        return Status.FAILED
    return Status.INCONCLUSIVE if "unknown" in signs or is_unmeasured else Status.PASSED


def _convert(arguments: argparse.Namespace) -> Status:
    agreement = _read(arguments.file)
    is_wsla = arguments.to == "wsla"
    sys.stdout.buffer.write(wsla(agreement) if is_wsla else levels_yaml(agreement).encode())
    return Status.PASSED


def _read(path: Path) -> Agreement:
    try:
        agreement = read_agreement(str(path), path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: this cannot be read: {error.strerror}.") from error
    for warning in agreement.warnings:
        print(f"warning: {printable(str(warning))}", file=sys.stderr)
    return agreement
