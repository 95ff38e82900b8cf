"""The parts of a run's page, rendered alike for the first load and for the socket."""

from typing import Any

from django.template.loader import render_to_string

from certification.certificates.models import Certificate
from certification.runs.coverage import tally
from certification.runs.models import Run, State
from certification.runs.supplies import setbacks
from frontend.forms.values import ValuesForm

MOST_GAPS = 50


class RunPage:
    """Remembers what one reader has been given."""

    def __init__(self) -> None:
        self._given: dict[str, object] = {}

    def changes(self, run: Run) -> dict[str, Any]:
        """HTML by element id for what is new to the reader, and the order of all findings."""
        revisions = {
            f"finding-{row}": (row, revision)
            for row, revision in run.findings.values_list("id", "revision")
        }
        new = [row for name, (row, number) in revisions.items() if self._is_new(name, number)]
        findings = {
            f"finding-{finding.id}": render_to_string("runs/finding.html", {"finding": finding})
            for finding in run.findings.filter(id__in=new)
        }
        parts = {}
        if self._is_new("status", (run.state, run.progress, len(revisions))):
            parts["status"] = _status(run, len(revisions))
        if self._is_new("outcome", run.state):
            parts["outcome"] = _outcome(run)
        return {
            "state": run.state,
            "verdict": run.verdict,
            "parts": parts,
            "findings": findings,
            "order": list(revisions),
        }

    def _is_new(self, name: str, version: object) -> bool:
        given, self._given[name] = self._given.get(name), version
        return given != version


def _status(run: Run, findings: int) -> str:
    finished = run.state == State.FINISHED
    certificate = Certificate.objects.filter(run=run).first() if finished else None
    advice = run.findings.filter(level="should").count()
    counts = {"findings": findings - advice, "advice": advice}
    context = {"run": run, "certificate": certificate, "setbacks": setbacks(run), **counts}
    return render_to_string("runs/status.html", context)


def _outcome(run: Run) -> str:
    context: dict[str, Any] = {"run": run}
    if run.state == State.FINISHED:
        items = run.coverage.defer("witness")
        gaps = {status: items.filter(status=status) for status in ("missed", "infeasible")}
        context["form"] = form = ValuesForm(run)
        context["doubts"] = [each for each in run.doubts if each not in form.setbacks]
        context["tally"] = tally(run)
        context["gaps"] = [(name, rows.count(), rows[:MOST_GAPS]) for name, rows in gaps.items()]
    return render_to_string("runs/outcome.html", context)
