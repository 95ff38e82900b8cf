"""`audition levels check`."""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

from certification.engine.levels.check import Checked, check
from certification.engine.levels.usage import judge_window
from portal.cli.calling import describe_calling, describe_mode, options_of
from portal.cli.output import as_json, check_writable, write
from portal.cli.sources import bundle_of
from portal.cli.status import Status
from portal.cli.terminal import last_of
from portal.cli.testing.levels.agreements import agreement_in
from registry.descriptions.formats.agreements.fitting import fitted
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import printable

KINDS = {"behaviour": "Wrong behaviour", "slowness": "Slowness", "outage": "Outage"}
SIGNS = {"good": "no", "bad": "yes", "unknown": "cannot tell"}

EXAMPLES = {
    "Judge the objectives that `levels measure` wrote": (
        'audition levels check postage --endpoint "$ENDPOINT" --levels levels.yaml'
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_calling(parser)
    parser.add_argument(
        "--levels", required=True, type=Path, metavar="FILE", help="the objectives to judge"
    )
    describe_mode(parser)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the outcome as JSON")


def execute(arguments: argparse.Namespace) -> Status:
    options = replace(options_of(arguments), mode=arguments.mode)
    specification = read_specification(bundle_of(arguments.paths, options))
    objectives = fitted(agreement_in(arguments.levels).objectives, specification.suites)
    if arguments.json:
        check_writable(arguments.json)
    checked: Checked = last_of(check(specification, options, objectives))
    windowed = (each for each in objectives if each.window and each.is_measurable)
    standings = [*checked.standings, *(judge_window(each, checked.usage) for each in windowed)]
    if arguments.json:
        outcome = asdict(replace(checked, standings=standings))
        write(arguments.json, as_json(outcome))
    for each in standings:
        print(printable(f"{each.status:<9}{each.objective}. {each.message}"))
    for kind, sign in checked.signs.items():
        print(printable(f"{KINDS[kind]}: {SIGNS[sign]}. {checked.reasons.get(kind, '')}".strip()))
    signs = {*checked.signs.values(), *("bad" for each in standings if each.status == "breached")}
    is_unmeasured = standings and all(each.status == "unknown" for each in standings)
    if "bad" in signs:
        return Status.FAILED
    return Status.INCONCLUSIVE if "unknown" in signs or is_unmeasured else Status.PASSED
