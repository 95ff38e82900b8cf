"""`audition run`."""

import argparse
import json
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, replace
from pathlib import Path

from certification.engine.credentials.model import CredentialError, Credentials
from certification.engine.options import STRATEGIES, OptionError, Options
from certification.engine.reports.junit import junit
from certification.engine.run import audition
from portal.cli.arguments import assignment, positive
from portal.cli.sources import bundle_of
from portal.cli.status import Status, UsageError
from portal.cli.terminal import follow, tell
from portal.network.policy import ANYWHERE, LOOPBACK, check_url, is_loopback
from registry.descriptions.bundle import Bundle
from registry.descriptions.specification import Specification, read_specification
from registry.descriptions.wording import printable

PROXY_PORT = 8470
STATUSES = {
    "passed": Status.PASSED,
    "failed": Status.FAILED,
    "inconclusive": Status.INCONCLUSIVE,
    "error": Status.OUR_ERROR,
}


def describe_calling(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="the specification's files, folder, zip or URL",
    )
    parser.add_argument(
        "--endpoint", required=True, metavar="URL", help="where the service listens"
    )
    describe_manner(parser)


def describe_manner(parser: argparse.ArgumentParser) -> None:
    """All that `options_of` reads, but for the endpoint."""
    add = parser.add_argument
    add("--seed", type=int, default=0, metavar="N", help="another seed tries other values")
    add(
        "--max-calls",
        type=positive(int),
        metavar="N",
        help="a hard limit; default: 1,500, or what coverage needs",
    )
    add("--concurrency", type=positive(int, 256), metavar="N", help="cases side by side")
    add("--rate", type=positive(float), metavar="N", help="at most N calls in any second")
    add(
        "--timeout",
        type=positive(float, 86_400),
        default=10,
        metavar="SECONDS",
        help="per call; default: 10",
    )
    add(
        "--param",
        action="append",
        type=assignment,
        default=[],
        metavar="K=V",
        help="a value for params.K",
    )
    add("--credentials", type=Path, metavar="FILE", help="a YAML file of credentials")
    add("--binding", metavar="NAME", help="the WSDL binding to test")
    add(
        "--allow-side-effects",
        action="store_true",
        help="beyond loopback, call every operation, maliciously too",
    )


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
    try:
        specification = read_specification(bundle := bundle_of(arguments.paths, options))
    except CredentialError as error:
        print(printable(str(error)), file=sys.stderr)
        return Status.INCONCLUSIVE
    for path in filter(None, (arguments.json, arguments.junit)):
        # Found out now rather than after the run; and no earlier report is left to be misread.
        write(path, b"")
        if path.is_file() and not path.is_symlink():
            path.unlink()
    try:
        with _proxied(specification, bundle, arguments, options) as watched:
            report = follow(audition(specification, watched))
    except OptionError as error:
        raise UsageError(str(error)) from error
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
    from portal.cli.proxying import proxied  # brings a web server

    return proxied(specification, bundle, arguments, options)


def options_of(arguments: argparse.Namespace) -> Options:
    try:
        check_url(arguments.endpoint)
    except ValueError as error:
        raise UsageError(f"--endpoint: {error}") from error
    local = is_loopback(arguments.endpoint)
    return Options(
        endpoint=arguments.endpoint,
        # A name that was on loopback when side effects were allowed for it must stay there.
        policy=LOOPBACK if local else ANYWHERE,
        side_effects=local or arguments.allow_side_effects,
        seed=arguments.seed,
        max_calls=arguments.max_calls,
        concurrency=arguments.concurrency,
        rate=arguments.rate,
        timeout=arguments.timeout,
        params=dict(arguments.param),
        binding=arguments.binding,
        credentials=_credentials(arguments.credentials) if arguments.credentials else None,
    )


def _credentials(path: Path) -> Credentials:
    from certification.engine.credentials.reading import load_credentials

    # The user wrote the token URL, as they did the endpoint.
    return load_credentials(path, token_policy=ANYWHERE)


def write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UsageError(f"{path}: the report cannot be written: {error.strerror}.") from error
