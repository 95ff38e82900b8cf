"""`audition match`."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from certification.engine.options import Options
from certification.engine.selection.adapters.client import client_source
from certification.engine.selection.adapters.relay import Relay
from certification.engine.selection.examples import Examples, read_examples
from certification.engine.selection.results import Choice, Selected, Selection
from certification.engine.selection.selecting import select
from portal.cli.calling import describe_manner, options_of
from portal.cli.hosting import describe_port, host_of
from portal.cli.output import as_json, describe_json, say, write
from portal.cli.sources import bundle_of
from portal.cli.status import STATUSES, Status, UsageError
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.files.bundle import Bundle, read_file
from registry.descriptions.model.interface import Interface
from registry.descriptions.specification import read_specification
from registry.descriptions.wording import count

EXAMPLES = {
    "Settle the mapping by behaviour, and write a client": (
        "audition match calculator-required calculator --suite calculator-required/examples.csv "
        '--endpoint "$ENDPOINT" --adapter client.py'
    ),
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("required", metavar="REQUIRED", help="the interface that you need: file, folder or zip")
    add("candidate", metavar="CANDIDATE", help="the service's interface: file, folder, zip or URL")
    add("--suite", type=Path, metavar="FILE", help="your examples, as a CSV table or a suite")
    add("--endpoint", metavar="URL", help="where the candidate listens")
    add("--pattern", default="", metavar="TEXT", help="your usage, such as 'open (put|get)* close'")
    add("--confirm", action="store_true", help="play the exhaustive suite on the winning wrapper")
    add("--whole-table", action="store_true", help="play every case on dropped wrappers too")
    describe_json(parser)
    add("--suites", type=Path, metavar="DIR", help="write the reduced and the exhaustive suite")
    add("--adapter", type=Path, metavar="FILE", help="write the winning wrapper as a Python client")
    add("--serve", action="store_true", help="serve it as an endpoint of the required interface")
    describe_port(parser)
    describe_manner(parser)


def execute(arguments: argparse.Namespace) -> Status:
    if not arguments.endpoint and (arguments.confirm or arguments.serve):
        raise UsageError("--confirm and --serve call the candidate. Give its --endpoint.")
    options = options_of(arguments) if arguments.endpoint else None
    ours, theirs = bundle_of([arguments.required]), bundle_of([arguments.candidate], options)
    file = (arguments.suite.as_posix(), read_file(arguments.suite)) if arguments.suite else None
    examples = read_examples(read_specification(ours), file, arguments.pattern)
    candidate = read_specification(theirs).interface
    selection = _selection(examples, candidate, options, arguments)
    if arguments.json:
        write(None, as_json(asdict(selection)))
    else:
        say(_lines(selection))
    if arguments.suites:
        _write_suites(arguments.suites, examples, selection)
    if not selection.wrapper and (arguments.adapter or arguments.serve):
        print("No wrapper won, so there is no adapter.", file=sys.stderr)
    if selection.wrapper and arguments.adapter:
        _write_adapter(arguments, examples, candidate, theirs, selection)
    if selection.wrapper and options and arguments.serve:
        relay = Relay(examples.required, candidate, selection.wrapper, options, bundle=ours)
        _serve(relay, arguments.port)
    return STATUSES[selection.verdict]


def _selection(
    examples: Examples, candidate: Interface, options: Options | None, arguments: argparse.Namespace
) -> Selection:
    wishes = {"confirm": arguments.confirm, "whole_table": arguments.whole_table}
    *_, last = select(examples, candidate, options, **wishes)
    assert isinstance(last, Selected)
    return last.selection


def _write_suites(folder: Path, examples: Examples, selection: Selection) -> None:
    conflictive = [name for name, each in selection.operations.items() if each.conflictive]
    suites = {"reduced": examples.reduced(conflictive), "exhaustive": examples.exhaustive()}
    for name, suite in suites.items():
        if suite.cases:
            write(folder / f"{name}.suite.yaml", suite_yaml(suite).encode())


def _write_adapter(
    arguments: argparse.Namespace,
    examples: Examples,
    candidate: Interface,
    bundle: Bundle,
    selection: Selection,
) -> None:
    wrapper, endpoint = selection.wrapper or {}, arguments.endpoint or ""
    source = client_source(examples, candidate, bundle, wrapper, endpoint, arguments.binding)
    write(arguments.adapter, source.encode())


def _serve(relay: Relay, port: int) -> None:
    with closing(relay), suppress(KeyboardInterrupt), host_of(relay.respond, port) as host:
        wsdl = f", with its WSDL at {host.address}/?wsdl" * relay.serves_wsdl
        print(f"The adapter listens at {host.address}{wsdl}", file=sys.stderr)
        print("Press Ctrl+C to stop.", file=sys.stderr, flush=True)
        host.wait()


def _lines(selection: Selection) -> Iterator[str]:
    for name, choice in selection.operations.items():
        yield from _choice(name, choice)
    if selection.table:
        sizes = count(selection.wrappers, "wrapper"), count(selection.reduced_cases, "reduced case")
        yield from ("", f"{sizes[0]} over {sizes[1]}:", *_table(selection))
    if tried := selection.confirmation:
        yield from ("", f"Exhaustive suite: {tried.passed} of {count(tried.cases, 'case')} passed.")
        yield from (f"  {case}: {why}" for case, why in (tried.failed | tried.undecided).items())
        yield from (f"  {gap}" for gap in tried.gaps)
    yield from ("", *selection.notes)
    if selection.wrapper and not tried:
        yield "Only what the interfaces leave open was tested. --confirm plays every example."
    elif any(each.conflictive for each in selection.operations.values()) and not selection.table:
        yield "To settle conflicts, give examples of those operations as --suite, and --endpoint."
    calls = f" ({count(selection.calls, 'call')})" * bool(selection.calls)
    yield f"{selection.verdict.capitalize()}. {selection.summary}{calls}"


def _choice(name: str, choice: Choice) -> Iterator[str]:
    level = f"{choice.level}, conflictive" if choice.conflictive else choice.level or "no match"
    yield f"{name} ({level})" + f" -> {choice.mapping}" * bool(choice.chosen)
    for offer in choice.offers:
        yield f"  {offer.name}: {' '.join(offer.explanation)}"
        yield from [f"    {offer.outcome.capitalize()}: {offer.reason}"] * bool(offer.reason)
    yield from [f"  {choice.reason}"] * bool(choice.reason)


def _table(selection: Selection) -> Iterator[str]:
    rows = [["Wrapper", *selection.table[0].operations, "Passed", "Failed", "Not run", "Success"]]
    for number, row in enumerate(selection.table):
        counts = (row.passed, row.failed, row.untried)
        share = "-" if row.untried else f"{100 * row.passed // sum(counts)}%"
        rows.append([str(number), *row.operations.values(), *map(str, counts), share])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield from ("  " + "  ".join(map(str.ljust, each, widths)).rstrip() for each in rows)
    if any(each.untried and each.failed for each in selection.table):
        yield "  A wrapper is dropped at its first miss. --whole-table plays the rest."
