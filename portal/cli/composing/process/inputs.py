"""The process and its partners, as the command line names them."""

import argparse
import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from certification.engine.processes.cases.files import read_cases
from certification.engine.processes.cases.model import Case
from certification.engine.processes.messages import overlaid
from certification.engine.processes.partners import Partner, Partners, sender
from certification.engine.processes.running.overtime import keep_watch
from portal.cli.arguments import assignment, positive
from portal.cli.output import remark, warn
from portal.cli.status import Status, UsageError
from portal.network.policy import ANYWHERE, check_url, is_loopback
from registry.descriptions.files.bundle import Bundle, read_file
from registry.descriptions.formats.bpel.model import Process
from registry.descriptions.formats.bpel.reader import read_process, with_neighbours
from registry.descriptions.specification import read_specification
from registry.descriptions.values.shapes import Fields


def describe_process(parser: argparse.ArgumentParser) -> None:
    about = "a .bpel file, or a folder or zip with one; then any partner's protocols"
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=about)


def describe_partners(parser: argparse.ArgumentParser) -> None:
    def repeated(name: str, metavar: str, about: str) -> None:
        parser.add_argument(
            name, action="append", type=assignment, default=[], metavar=metavar, help=about
        )

    repeated(
        "--partner",
        "LINK=URL",
        "call a partner live, or with LINK=mock its mock; default: made-up answers",
    )
    repeated("--specification", "LINK=PATH", "the partner's own interface and protocols")
    repeated("--param", "K=V", "params.K in the partners' protocols")
    about = "how long to wait for a live partner; default: 30"
    parser.add_argument(
        "--timeout", type=positive(float), default=30, metavar="SECONDS", help=about
    )


def describe_tested_partners(parser: argparse.ArgumentParser) -> None:
    describe_partners(parser)
    about = "let a live partner be beyond loopback"
    parser.add_argument("--allow-side-effects", action="store_true", help=about)


def describe_values(parser: argparse.ArgumentParser, about: str) -> None:
    metavar = "ID:PART/FIELD=VALUE"
    parser.add_argument(
        "--set", action="append", type=assignment, default=[], metavar=metavar, help=about
    )


def values_of(arguments: argparse.Namespace) -> dict[str, Fields]:
    found: dict[str, Fields] = {}
    for name, text in arguments.set:
        key, _, path = name.rpartition(":")
        if not (key and path):
            raise UsageError(f"--set takes ID:PART/FIELD=VALUE, and '{name}' has no colon within.")
        value: Any = text
        for step in reversed(path.split("/")):
            value = {step.removeprefix("@"): value}
        found[key] = overlaid(found.get(key, {}), value)
    return found


def cases_in(path: Path) -> list[Case]:
    return read_cases(str(path), read_file(path))


def process_of(paths: Sequence[Path], is_quiet: bool = False) -> Process:
    _watch_for_overtime()
    process = read_process(Bundle.from_paths(with_neighbours(paths)))
    warn(() if is_quiet else (*process.warnings, *process.extensions))
    return process


@cache
def _watch_for_overtime() -> None:
    def give_up(reason: str) -> None:
        remark([reason])
        os._exit(Status.WRONG_INPUT)

    keep_watch(give_up)


def spare(process: Process, out: Path | None) -> None:
    if out and out.resolve() == Path(process.file).resolve():
        raise UsageError("--out names the process itself. Name another file.")


def partners_of(process: Process, arguments: argparse.Namespace, may_call: bool) -> Partners:
    """Unless `may_call`, a live partner must be on loopback."""
    settings: dict[str, dict[str, Any]] = defaultdict(dict)
    for link, where in arguments.partner:
        if where in ("mock", "isolated"):
            settings[link]["is_mocked"] = where == "mock"
        else:
            settings[link]["address"] = checked(where)
            if not (may_call or is_loopback(where)):
                message = "and test calls may change its data. Add --allow-side-effects."
                raise UsageError(f"'{link}' is not on loopback, {message}")
    for link, path in arguments.specification:
        settings[link]["specification"] = read_specification(Bundle.from_paths([Path(path)]))
    params = dict(arguments.param)
    links = [each.name for each in process.links if each.partner] + list(settings)
    given = {link: Partner(**settings[link], params=params) for link in links}
    return Partners(process, given, sender(ANYWHERE, arguments.timeout))


def checked(url: str) -> str:
    try:
        check_url(url)
    except ValueError as error:
        raise UsageError(str(error)) from error
    return url
