"""Sums up what a run tested."""

from collections import Counter
from typing import Any, get_args

from certification.engine.results import CoverageKind
from certification.runs.models import Run


def tally(run: Run) -> list[dict[str, Any]]:
    """By kind: how many items were covered, of how many feasible ones, and how many are not."""
    counts = Counter(run.coverage.values_list("kind", "status"))
    return [
        {
            "kind": kind,
            "covered": counts[kind, "covered"],
            "total": counts[kind, "covered"] + counts[kind, "missed"],
            "infeasible": counts[kind, "infeasible"],
        }
        for kind in get_args(CoverageKind)
        if counts[kind, "covered"] or counts[kind, "missed"]
    ]


def statuses(run: Run) -> dict[str, str]:
    """Of the states and transitions, by their marks: so far, or at the end."""
    stored = dict(run.coverage.exclude(mark="").values_list("mark", "status"))
    return stored or dict.fromkeys(run.progress.get("marks", ()), "covered")
