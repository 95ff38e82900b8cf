"""Sums up what a run tested."""

from collections import Counter
from typing import Any, get_args

from certification.engine.results import CoverageKind
from certification.runs.models import Run


def tally(run: Run) -> list[dict[str, Any]]:
    """For each kind of thing to test: how many were covered, of how many that could be."""
    counts = Counter(run.coverage.values_list("kind", "status"))
    return [
        {
            "kind": kind,
            "covered": counts[kind, "covered"],
            "total": counts[kind, "covered"] + counts[kind, "missed"],
        }
        for kind in get_args(CoverageKind)
        if counts[kind, "covered"] or counts[kind, "missed"]
    ]
