"""What the `audition process` commands print."""

import argparse
from collections.abc import Iterable, Iterator
from typing import Any

from certification.engine.processes.cases.differences import Difference
from portal.cli.output import as_json, say, write
from registry.descriptions.exports.documents import dump
from registry.descriptions.wording import clipped, series

MOST_DIFFERENCES = 8
LONGEST_STEP = 300
REACH = {"dead": "Dead", "unreached": "Not reached, and not proved dead"}


def show(arguments: argparse.Namespace, data: dict[str, Any], lines: Iterable[str]) -> None:
    if arguments.json:
        write(None, as_json(data))
    else:
        say(lines)


def reach_lines(reach: dict[str, Any]) -> Iterator[str]:
    for status, title in REACH.items():
        for sort, ids in reach.get(status, {}).items():
            if ids:
                yield f"{title} ({sort}): {series(ids, most=12)}."


def report_lines(report: dict[str, Any]) -> Iterator[str]:
    for case in report["cases"]:
        found = case["behaviour"]
        ending = found.get("outcome", "") + (f" with {found['fault']}" if "fault" in found else "")
        yield f"{case['status']:<12} {case['case']}" + (f"  ({ending})" if ending else "")
        details = [str(Difference(**each)) for each in case["differences"]]
        if (more := len(details) - MOST_DIFFERENCES) > 0:
            details[MOST_DIFFERENCES:] = [f"and {more:,} more differences"]
        yield from (f"{'':<15}{each}" for each in (*details, *case["reasons"]))
    yield from finding_lines(report)
    branches = report["coverage"]["branches"]
    dead = report.get("dead", {}).get("branches", [])
    feasible = f"{len(branches) - len(dead):,} branches" + " that are not dead" * bool(dead)
    yield ""
    yield f"{report['summary']} They cover {sum(branches.values()):,} of {feasible}."
    yield from reach_lines(report)


def finding_lines(report: dict[str, Any]) -> Iterator[str]:
    for each in report["findings"]:
        yield ""
        yield f"{each['message']}. ({each['check']}, {each['level']})"
        yield f"  in {series(each['cases'], most=4)}"
        if each["level"] == "must":
            shown = (case["steps"] for case in report["cases"] if case["case"] in each["cases"])
            for number, step in enumerate(min(shown, key=len), 1):
                yield f"  {number}. {clipped(dump(step, on_one_line=True)[1:-1], LONGEST_STEP)}"
