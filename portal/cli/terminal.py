"""Shows a run on the terminal: a progress bar while it lasts, and then its report."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TextIO, TypeVar

from certification.engine.events import Event, Finished, Found, Progressed
from certification.engine.reports.text import coverage_line, headline, story
from certification.engine.results import Report
from registry.descriptions.wording import count, printable

COLOURS = {"passed": "1;32", "failed": "1;31", "inconclusive": "1;33", "error": "1;35", "": "1"}

SECONDS_BETWEEN_LINES = 20

Result = TypeVar("Result")
Show = Callable[[str, int, int, str], None]  # the activity, how much of how much is done, facts


def follow(events: Iterator[Event]) -> Report:
    keys = set()
    with progress_bar() as show:
        for event in events:
            if isinstance(event, Finished):
                return event.report
            if isinstance(event, Found):
                keys.add(event.finding.key)
            else:
                _show_run(show, event, len(keys))
    raise AssertionError("a run ends with its report")


def last_of(events: Iterator[Progressed | Result]) -> Result:
    """Shows the progress on the way."""
    with progress_bar() as show:
        for event in events:
            if not isinstance(event, Progressed):
                return event
            _show_run(show, event, 0)
    raise AssertionError("the last event is the result")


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
    plain = not _is_watched(sys.stdout) or os.environ.get("NO_COLOR")
    return text if plain else f"\x1b[{COLOURS[verdict]}m{text}\x1b[0m"


def _is_watched(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _show_run(show: Show, now: Progressed, findings: int) -> None:
    facts = f"{count(now.calls, 'call')}, {now.covered}/{now.to_cover} covered"
    facts += f", {count(findings, 'finding')}" if findings else ""
    show(now.activity, now.calls, now.budget, facts)


def _occasional_lines() -> Show:
    """A pipeline's log has no room for a bar, but a silent job may be taken for dead."""
    last = monotonic()

    def show(activity: str, _done: int, _total: int, facts: str) -> None:
        nonlocal last
        if monotonic() - last > SECONDS_BETWEEN_LINES:
            last = monotonic()
            print(printable(f"{activity}: {facts}"), file=sys.stderr)

    return show


@contextmanager
def progress_bar() -> Iterator[Show]:
    if not (_is_watched(sys.stdout) and _is_watched(sys.stderr)):
        yield _occasional_lines() if os.environ.get("CI") else lambda *_: None
        return
    # Only a terminal pays for importing rich.
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = (
        SpinnerColumn(),
        TextColumn("{task.description:<26}", markup=False),
        BarColumn(24),
        "{task.fields[facts]}",
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", facts="")

        def show(activity: str, done: int, total: int, facts: str) -> None:
            bar.update(task, completed=done, total=total, description=activity, facts=facts)

        yield show
