"""`audition inspect`."""

import argparse
import json
from collections.abc import Iterator
from typing import Any

from portal.cli.sources import bundle_of
from portal.cli.status import Status
from registry.descriptions.specification import read_parts
from registry.descriptions.summary import summarise
from registry.descriptions.wording import count, printable

KINDS = {"wsdl": "WSDL", "openapi": "OpenAPI"}


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="file, folder, zip or URL")
    parser.add_argument("--json", action="store_true", help="print JSON")


def execute(arguments: argparse.Namespace) -> Status:
    summary = summarise(read_parts(bundle_of(arguments.paths)))
    if arguments.json:
        print(json.dumps(summary, indent=2))
    else:
        print(*map(printable, _lines(summary)), sep="\n")
    return Status.PASSED


def _lines(summary: dict[str, Any]) -> Iterator[str]:
    title = f"{summary['name']} {summary['version']}".strip()
    yield f"{title} ({KINDS.get(summary['kind'], summary['kind'])})"
    yield from _section("operation", [_operation(each) for each in summary["operations"]])
    yield from _section("protocol", [_machine(each) for each in summary["machines"]])
    cases = summary["cases"]
    yield from _section("case", [f"{c['suite']}: {c['name']}" for c in cases])
    params = summary["params"].items()
    yield from _section("parameter", [f"{name}  {about}".strip() for name, about in params])
    yield from _section("warning", summary["warnings"])


def _section(noun: str, rows: list[str]) -> Iterator[str]:
    if rows:
        yield ""
        yield count(len(rows), noun)
        yield from (f"  {row}" for row in rows)


def _operation(operation: dict[str, Any]) -> str:
    remarks = ["no side effects"] if operation["safe"] else []
    remarks += [f"faults: {', '.join(operation['faults'])}"] if operation["faults"] else []
    remarks += ["cannot be called, see the warnings"] if operation["defect"] else []
    return str(operation["name"] + (f"  ({'; '.join(remarks)})" if remarks else ""))


def _machine(machine: dict[str, Any]) -> str:
    states, transitions = len(machine["states"]), len(machine["transitions"])
    gaps = f", {count(len(machine['gaps']), 'gap')}, so no run can pass" if machine["gaps"] else ""
    return f"{machine['name']}: {count(states, 'state')}, {count(transitions, 'transition')}{gaps}"
