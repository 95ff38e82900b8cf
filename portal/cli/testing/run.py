"""`audition run`."""

import argparse
import json
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, replace
from pathlib import Path

from certification.engine.options import STRATEGIES, Options
from certification.engine.reports.junit import junit
from certification.engine.run import audition
from portal.cli.arguments import assignment, positive
from portal.cli.calling import describe_calling, options_of
from portal.cli.output import write
from portal.cli.sources import bundle_of
from portal.cli.status import STATUSES, Status
from portal.cli.terminal import follow, tell
from registry.descriptions.bundle import Bundle
from registry.descriptions.specification import Specification, read_specification

PROXY_PORT = 8470

EXAMPLES = {
    "Audition a service": 'audition run library --endpoint "$ENDPOINT"',
    "In a pipeline, with reports": (
        'audition run library --endpoint "$ENDPOINT" --junit report.xml --json report.json'
    ),
    "Only the suites, gently": (
        'audition run library --endpoint "$ENDPOINT" --strategy suite --rate 50'
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_calling(parser)
    add = parser.add_argument
    add("--strategy", action="append", choices=STRATEGIES, help="repeatable; default: all")
    add("--repeat", type=positive(int), default=1, metavar="N", help="run the suites N times")
    add("--profile", default="", metavar="NAME", help="test only this profile of the specification")
    add(
        "--mode",
        choices=("strong", "soft"),
        default="strong",
        help="compare recorded answers whole, or by their chosen fields",
    )
    add("--json", type=Path, metavar="FILE", help="write the report as JSON")
    add("--junit", type=Path, metavar="FILE", help="write the report as JUnit XML")
    add(
        "--reproducers", type=Path, metavar="DIR", help="write each finding as a suite and a script"
    )
    for option, metavar, meaning in (
        ("--depends", "NAME=PATH", "the specification of a service that this one calls"),
        ("--forward", "NAME=URL", "that service's test endpoint, for every legal call"),
        ("--live", "NAME=URL", "its live endpoint, for calls that are free of side effects"),
    ):
        add(option, action="append", type=assignment, default=[], metavar=metavar, help=meaning)
    add(
        "--proxy-port",
        type=positive(int, 65_535),
        default=PROXY_PORT,
        metavar="N",
        help=f"where the proxies for those services listen; default: {PROXY_PORT}",
    )


def execute(arguments: argparse.Namespace) -> Status:
    options = replace(
        options_of(arguments),
        strategies=tuple(each for each in STRATEGIES if each in (arguments.strategy or STRATEGIES)),
        repeat=arguments.repeat,
        profile=arguments.profile,
        mode=arguments.mode,
    )
    specification = read_specification(bundle := bundle_of(arguments.paths, options))
    for path in filter(None, (arguments.json, arguments.junit)):
        # Found out now rather than after the run; and no earlier report is left to be misread.
        write(path, b"")
        if path.is_file() and not path.is_symlink():
            path.unlink()
    with _proxied(specification, bundle, arguments, options) as watched:
        report = follow(audition(specification, watched))
    if arguments.json:
        write(arguments.json, json.dumps(asdict(report), indent=2).encode())
    if arguments.junit:
        write(arguments.junit, junit(specification.name, report))
    for number, finding in enumerate(report.findings if arguments.reproducers else (), 1):
        for suffix, text in (("suite.yaml", finding.suite), ("sh", finding.curl)):
            if text:
                write(arguments.reproducers / f"finding-{number}.{suffix}", text.encode())
    with suppress(BrokenPipeError):  # the verdict stands, whoever is still reading
        tell(specification, report, options)
    return STATUSES[report.verdict]


def _proxied(
    specification: Specification, bundle: Bundle, arguments: argparse.Namespace, options: Options
) -> AbstractContextManager[Options]:
    if not (specification.depends or arguments.depends or arguments.forward or arguments.live):
        return nullcontext(options)
    from portal.cli.testing.proxying import proxied  # brings a web server

    return proxied(specification, bundle, arguments, options)
