"""Ends a run by naming the tests that were left out. In CI, leaving one out is a failure."""

import os
from collections import defaultdict
from pathlib import Path

import pytest

# The UDDI standard's own WSDLs, schemas and samples, which the project may not hold.
OFFICIAL_FILES = Path(
    os.environ.get("AUDITION_UDDI_FILES") or Path(__file__).parents[3] / "shared/corpus/uddi"
)
NO_OFFICIAL_FILES = "the official UDDI files are absent"


def _reason(report):
    return report.longrepr[2].removeprefix("Skipped: ")


def _forbid_skipping(report):
    is_left_out = report.skipped and not hasattr(report, "wasxfail")
    if os.environ.get("CI") == "true" and is_left_out and _reason(report) != NO_OFFICIAL_FILES:
        report.outcome = "failed"
        report.longrepr = f"No test may be left out in CI: {_reason(report)}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _forbid_skipping((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skipping((yield))


def pytest_terminal_summary(terminalreporter):
    by_reason = defaultdict(list)
    for report in terminalreporter.stats.get("skipped", []):
        by_reason[_reason(report)].append(report.nodeid)
    for reason, tests in sorted(by_reason.items()):
        terminalreporter.section(f"Left out: {reason}", yellow=True)
        for test in sorted(tests):
            terminalreporter.line(test)
