"""`audition export`."""

import argparse
from collections.abc import Callable

from portal.cli.output import describe_out, warn, write
from portal.cli.sources import bundle_of, describe_paths, spare_sources
from portal.cli.status import Status, UsageError
from registry.descriptions.exports.dot import diagram
from registry.descriptions.exports.native import protocol_yaml, suite_yaml
from registry.descriptions.exports.plantuml import plantuml
from registry.descriptions.exports.xmi import xmi
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.problems import did_you_mean
from registry.descriptions.specification import read_parts
from registry.descriptions.wording import printable, series

WRITERS: dict[str, Callable[[Protocol], str]] = {
    "yaml": protocol_yaml,
    "plantuml": plantuml,
    "xmi": xmi,
    "svg": diagram,
}
JOINTS = {"yaml": "---\n", "plantuml": "\n"}  # the formats in which one file holds several

EXAMPLES = {
    "Draw the protocol": "audition export library --to svg --out membership.svg",
    "Print it as PlantUML": "audition export library --to plantuml",
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_paths(parser)
    parser.add_argument(
        "--to", required=True, choices=WRITERS, help="the format; suites go only to yaml"
    )
    parser.add_argument("--name", metavar="NAME", help="export only this protocol or suite")
    describe_out(parser, "it")


def execute(arguments: argparse.Namespace) -> Status:
    parts, form, name = read_parts(bundle_of(arguments.paths)), arguments.to, arguments.name
    spare_sources(arguments.out, parts)
    found = [*parts.protocols, *(parts.suites if form == "yaml" else ())]
    names = [each.name for each in found]
    if not (chosen := [each for each in found if name in (None, each.name)]):
        what = "protocol or suite" if form == "yaml" else "protocol"
        named = f" named '{name}'.{did_you_mean(name, names)}" if name else " to export."
        raise UsageError(f"These files hold no {what}{named}")
    if len(chosen) > 1 and form not in JOINTS:
        raise UsageError(f"Choose one protocol with --name: {printable(series(names, 'or'))}.")
    texts = [WRITERS[form](e) if isinstance(e, Protocol) else suite_yaml(e) for e in chosen]
    write(arguments.out, JOINTS.get(form, "").join(texts))
    warn(gap for each in chosen if isinstance(each, Protocol) for gap in each.gaps)
    return Status.PASSED
