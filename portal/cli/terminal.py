"""Shows a run on the terminal: a progress bar while it lasts, and then its report."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TypeVar

from certification.engine.events import Event, Finished, Found, Progressed
from certification.engine.options import Options
from certification.engine.reports.text import coverage_line, headline, story
from certification.engine.results import Report
from registry.descriptions.specification import Specification
from registry.descriptions.wording import count, printable

COLOURS = {"passed": "1;32", "failed": "1;31", "inconclusive": "1;33", "error": "1;35", "": "1"}

SECONDS_BETWEEN_LINES = 20

Result = TypeVar("Result")
Show = Callable[[Progressed, int], None]


def follow(events: Iterator[Event]) -> Report:
    keys = set()
    with progress_bar() as show:
        for event in events:
            if isinstance(event, Finished):
                return event.report
            if isinstance(event, Found):
                keys.add(event.finding.key)
            else:
                show(event, len(keys))
    raise AssertionError("a run ends with its report")


def last_of(events: Iterator[Progressed | Result]) -> Result:
    """Shows the progress on the way."""
    with progress_bar() as show:
        for event in events:
            if not isinstance(event, Progressed):
                return event
            show(event, 0)
    raise AssertionError("the last event is the result")


def tell(specification: Specification, report: Report, options: Options) -> None:
    for warning in (*specification.interface.warnings, *specification.warnings):
        print(f"warning: {printable(str(warning))}", file=sys.stderr)
    advice = "If side effects are safe at this endpoint, add --allow-side-effects."
    tell_report(specification.name, report, () if options.side_effects else (advice,))


def tell_report(name: str, report: Report, notes: Sequence[str] = ()) -> None:
    findings = report.findings
    _section("Findings", [story(headline(f), f.steps) for f in findings if f.level == "must"])
    _section("Advice", [story(headline(f), f.steps) for f in findings if f.level == "should"])
    _section("Not verified", [story(each.message, each.steps) for each in report.doubts])
    _section("Notes", [printable(note) for note in (*report.notes, *notes)])
    if report.coverage:
        print(f"Covered {coverage_line(report.coverage)}.")
    musts = sum(each.level == "must" for each in findings)
    gist = count(musts, "finding") + " in " if musts else ""
    facts = f"{gist}{count(report.calls, 'call')}, {report.seconds:.1f} s, seed {report.seed}"
    verdict = _styled(report.verdict.upper(), report.verdict)
    print(f"{verdict} {printable(name)}: {facts}")


def _section(title: str, stories: list[str]) -> None:
    if stories:
        print(_styled(title), *stories, sep="\n\n", end="\n\n")


def _styled(text: str, verdict: str = "") -> str:
    plain = not sys.stdout.isatty() or os.environ.get("NO_COLOR")
    return text if plain else f"\x1b[{COLOURS[verdict]}m{text}\x1b[0m"


def _facts(now: Progressed, findings: int) -> str:
    facts = f"{count(now.calls, 'call')}, {now.covered}/{now.to_cover} covered"
    return facts + (f", {count(findings, 'finding')}" if findings else "")


def _occasional_lines() -> Show:
    """A pipeline's log has no room for a bar, but should show that a long run is alive."""
    last = monotonic()

    def show(now: Progressed, findings: int) -> None:
        nonlocal last
        if monotonic() - last > SECONDS_BETWEEN_LINES:
            last = monotonic()
            print(f"{now.activity}: {_facts(now, findings)}", file=sys.stderr)

    return show


@contextmanager
def progress_bar() -> Iterator[Show]:
    if not sys.stderr.isatty():
        yield _occasional_lines()
        return
    # Only a terminal pays for importing rich.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = (
        SpinnerColumn(),
        TextColumn("{task.description:<26}"),
        BarColumn(24),
        "{task.fields[facts]}",
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", facts="")

        def show(now: Progressed, findings: int) -> None:
            facts = _facts(now, findings)
            bar.update(
                task, completed=now.calls, total=now.budget, description=now.activity, facts=facts
            )

        yield show
