"""`audition inspect`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from portal.cli.output import as_json, describe_json, say, write
from portal.cli.sources import bundle_of, describe_paths
from portal.cli.status import Status
from registry.descriptions.files.bundle import Bundle, is_url
from registry.descriptions.formats.bpel.reader import read_process, with_neighbours
from registry.descriptions.formats.bpel.summary import summarise as summarise_process
from registry.descriptions.formats.facets.suites import FACET_ROOT
from registry.descriptions.formats.recognition import is_process, recognise, root_tags
from registry.descriptions.problems import SpecificationError
from registry.descriptions.specification import read_parts
from registry.descriptions.summary import summarise
from registry.descriptions.wording import count

KINDS = {"wsdl": "WSDL", "openapi": "OpenAPI"}
TERMS = {
    "wsla": "WSLA",
    "ws-agreement": "WS-Agreement",
    "levels": "service levels",
    "facet": "testing facet",
}

EXAMPLES = {
    "Check a specification": "audition inspect library",
    "Read a served interface": 'audition inspect "$WSDL_URL" --json',
}


def describe(parser: argparse.ArgumentParser) -> None:
    describe_paths(parser)
    describe_json(parser)


def execute(arguments: argparse.Namespace) -> Status:
    summary = _summary(arguments.paths)
    if arguments.json:
        write(None, as_json(summary))
    else:
        lines = {"bpel": _process_lines, **dict.fromkeys(TERMS, _terms_lines)}.get(
            summary["kind"], _lines
        )
        say(lines(summary))
    return Status.PASSED


def _summary(words: list[str]) -> dict[str, Any]:
    bundle = bundle_of(words)
    is_named = any(word.lower().endswith(".bpel") for word in words)
    tags = root_tags(bundle).values()
    if not (is_named or any(map(is_process, tags))):
        return _terms(bundle) if FACET_ROOT in tags else _parts(bundle)
    if is_named and not any(map(is_url, words)):
        bundle = Bundle.from_paths(with_neighbours([Path(word) for word in words]))
    return summarise_process(read_process(bundle))


def _parts(bundle: Bundle) -> dict[str, Any]:
    try:
        return summarise(read_parts(bundle))
    except SpecificationError:
        is_alone = set(recognise(bundle).others) == set(bundle.given)  # no specification is there
        if is_alone and (terms := _terms(bundle)):
            return terms
        raise


def _terms(bundle: Bundle) -> dict[str, Any]:
    from registry.descriptions.formats.facets.summary import summarise_terms  # slow to import

    return summarise_terms({name: bundle.files[name] for name in bundle.given})


def _terms_lines(summary: dict[str, Any]) -> Iterator[str]:
    yield f"{summary['name']} ({TERMS[summary['kind']]})"
    suites, cases = summary.get("suites", ()), summary.get("cases", ())
    yield from _section("suite", [", ".join(filter(None, each.values())) for each in suites])
    yield from _section("case", [f"{c['suite']}: {c['name']}" for c in cases])
    rows = [(f"{e['name']}: {e['text']}", e["reason"]) for e in summary["objectives"]]
    yield from _section("objective", [row for row, reason in rows if not reason])
    yield from _section("unmeasurable objective", [f"{row} ({why})" for row, why in rows if why])
    yield from _section("warning", summary["warnings"])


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
