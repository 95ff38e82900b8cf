"""The options of every command that calls a service."""

import argparse
from pathlib import Path

from certification.engine.credentials.model import Credentials
from certification.engine.options import (
    DEFAULT_BUDGET,
    LOOPBACK_CONCURRENCY,
    REMOTE_CONCURRENCY,
    REMOTE_RATE,
    Options,
)
from portal.cli.arguments import Adds, positive
from portal.cli.sources import describe_params, describe_paths
from portal.cli.status import UsageError
from portal.network.policy import ANYWHERE, LOOPBACK, check_url, is_loopback

CALLING = "calling the service"


def describe_calling(parser: argparse.ArgumentParser) -> None:
    describe_paths(parser)
    parser.add_argument(
        "--endpoint", required=True, metavar="URL", help="where the service listens"
    )
    describe_manner(parser)


def describe_manner(parser: argparse.ArgumentParser) -> None:
    """All that `options_of` reads, but for the endpoint."""
    add = (group := parser.add_argument_group(CALLING)).add_argument
    add("--credentials", type=Path, metavar="FILE", help="a YAML file of credentials")
    describe_params(group)
    add("--binding", metavar="NAME", help="the WSDL binding to test")
    about = "beyond loopback too, call operations that have side effects, and make malicious calls"
    add("--allow-side-effects", action="store_true", help=about)
    about = "another seed tries other values; default: 0"
    add("--seed", type=int, default=0, metavar="N", help=about)
    about = f"a hard limit on calls; default: {DEFAULT_BUDGET:,}, or what coverage needs"
    add("--max-calls", type=positive(int), metavar="N", help=about)
    about = (
        "calls at a time, and above 1 a promise that cases may run side by side; "
        f"default: {LOOPBACK_CONCURRENCY} on loopback, else {REMOTE_CONCURRENCY}"
    )
    add("--concurrency", type=positive(int, 256), metavar="N", help=about)
    about = f"at most N calls in any second; default: no limit on loopback, else {REMOTE_RATE}"
    add("--rate", type=positive(float), metavar="N", help=about)
    about = "how long one answer may take; default: 10"
    add("--timeout", type=positive(float, 86_400), default=10, metavar="SECONDS", help=about)


def describe_mode(options: Adds) -> None:
    about = "compare recorded answers whole, or by their chosen fields; default: strong"
    options.add_argument("--mode", choices=("strong", "soft"), default="strong", help=about)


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
