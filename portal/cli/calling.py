"""The options of every command that calls a service."""

import argparse
from pathlib import Path

from certification.engine.credentials.model import Credentials
from certification.engine.options import Options
from portal.cli.arguments import assignment, positive
from portal.cli.status import UsageError
from portal.network.policy import ANYWHERE, LOOPBACK, check_url, is_loopback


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
