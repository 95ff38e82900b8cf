"""`audition run`."""

import argparse
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace

from certification.engine.options import STRATEGIES, Options
from certification.engine.run import audition
from portal.cli.arguments import assignment, positive
from portal.cli.calling import describe_calling, describe_mode, options_of
from portal.cli.output import warn
from portal.cli.reports import ReportFiles, describe_reports
from portal.cli.sources import bundle_of
from portal.cli.status import STATUSES, Status
from portal.cli.stopping import STOP
from portal.cli.terminal import follow, tell_report
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import Specification, read_specification

PROXY_PORT = 8470
ADVICE = "If side effects are safe at this endpoint, add --allow-side-effects."

EXAMPLES = {
    "Audition a service": 'audition run library --endpoint "$ENDPOINT"',
    "In a pipeline, with reports": (
        'audition run postage --endpoint "$ENDPOINT" --junit report.xml --html report.html'
    ),
    "Only the suites, gently": (
        'audition run library --endpoint "$ENDPOINT" --strategy suite --rate 50'
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_calling(parser)
    add = (group := parser.add_argument_group("what to test")).add_argument
    add(
        "--strategy",
        action="append",
        choices=STRATEGIES,
        metavar="NAME",
        help="suite, disciplined or malicious; repeatable; default: all",
    )
    add("--repeat", type=positive(int), default=1, metavar="N", help="run the suites N times")
    add("--profile", default="", metavar="NAME", help="test only this profile of the specification")
    describe_mode(group)
    describe_reports(parser)
    add = parser.add_argument_group("services that it calls").add_argument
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
    files = ReportFiles(arguments)
    with STOP.deferred() as is_interrupted:
        specification = read_specification(bundle := bundle_of(arguments.paths, options))
        files.prepare()
        with _proxied(specification, bundle, arguments, options) as watched:
            report = follow(audition(specification, watched, is_interrupted))
        files.write(specification.name, report)
    with suppress(BrokenPipeError):  # the verdict stands, whoever is still reading
        warn((*specification.interface.warnings, *specification.warnings))
        if not files.takes_output:
            tell_report(specification.name, report, () if options.side_effects else (ADVICE,))
    return STATUSES[report.verdict]


def _proxied(
    specification: Specification, bundle: Bundle, arguments: argparse.Namespace, options: Options
) -> AbstractContextManager[Options]:
    if not (specification.depends or arguments.depends or arguments.forward or arguments.live):
        return nullcontext(options)
    from portal.cli.testing.proxying import proxied  # brings a web server

    return proxied(specification, bundle, arguments, options)
