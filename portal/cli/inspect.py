"""`audition inspect`."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from portal.cli.sources import bundle_of
from portal.cli.status import Status
from registry.descriptions.bpel.reader import read_process, with_neighbours
from registry.descriptions.bpel.summary import summarise as summarise_process
from registry.descriptions.bundle import Bundle, is_url
from registry.descriptions.recognition import is_process, root_tags
from registry.descriptions.specification import read_parts
from registry.descriptions.summary import summarise
from registry.descriptions.wording import count, printable

KINDS = {"wsdl": "WSDL", "openapi": "OpenAPI"}


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="file, folder, zip or URL")
    parser.add_argument("--json", action="store_true", help="print JSON")


def execute(arguments: argparse.Namespace) -> Status:
    summary = _summary(arguments.paths)
    if arguments.json:
        print(json.dumps(summary, indent=2))
    else:
        lines = _process_lines if summary["kind"] == "bpel" else _lines
        print(*map(printable, lines(summary)), sep="\n")
    return Status.PASSED


def _summary(words: list[str]) -> dict[str, Any]:
    bundle = bundle_of(words)
    is_named = any(word.lower().endswith(".bpel") for word in words)
    if not (is_named or any(map(is_process, root_tags(bundle).values()))):
        return summarise(read_parts(bundle))
    if is_named and not any(map(is_url, words)):
        bundle = Bundle.from_paths(with_neighbours([Path(word) for word in words]))
    return summarise_process(read_process(bundle))


def _process_lines(summary: dict[str, Any]) -> Iterator[str]:
    size = f"{len(summary['activities']):,} activities, {len(summary['branches']):,} branches"
    yield f"{summary['name']} (BPEL {summary['version']}): {size}"
    yield from _section("operation", summary["offers"])
    partners = summary["partners"].items()
    yield from _section("partner", [f"{name}: {', '.join(each)}" for name, each in partners])
    yield from _section("warning", summary["warnings"])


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
