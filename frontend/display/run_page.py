"""The parts of a run's page, rendered alike for the first load and for the socket."""

from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.template.loader import render_to_string
from django.utils import timezone

from certification.certificates.models import Certificate
from certification.runs.coverage import statuses, tally
from certification.runs.fairness import Occupancy
from certification.runs.models import AUDITIONS, Finding, Run, State, Verdict
from certification.runs.outlook import outlook_of
from certification.runs.queue import providers_runs
from certification.runs.replays import hindrance, outcome
from certification.runs.supplies import setbacks
from frontend.forms.values import ValuesForm
from portal.accounts.models import User
from registry.descriptions.wording import count
from registry.specifications.derived import depiction_of, kept_depiction

MOST_GAPS = 50
MOST_DIAGRAMS = 4


def draw_protocols(run: Run) -> None:
    """Done as the page loads, so that its socket never waits for a sandbox."""
    for number in _drawn(run):
        with suppress(ValidationError):
            depiction_of(run.specification, number)


def may_act_on(run: Run, user: User) -> bool:
    return user.membership.may_write and providers_runs(user).filter(id=run.id).exists()


class RunPage:
    """Remembers what one reader has been given. With `may_act`, that includes buttons and forms."""

    def __init__(self, may_act: bool) -> None:
        self._may_act = may_act
        self._given: dict[str, object] = {}

    def changes(self, run: Run) -> dict[str, Any]:
        """HTML by element id for what is new to the reader, and the order of all findings."""
        revisions = {
            f"finding-{row}": (row, (revision, run.state))
            for row, revision in run.findings.values_list("id", "revision")
        }
        new = [row for name, (row, number) in revisions.items() if self._is_new(name, number)]
        findings = {
            f"finding-{each.id}": _finding(each, self._may_act)
            for each in run.findings.filter(id__in=new)
        }
        parts, waiting = {}, _waiting(run)
        if self._is_new("status", (run.state, run.progress, len(revisions), waiting)):
            parts["status"] = _status(run, len(revisions), waiting, self._may_act)
        if self._is_new("diagrams", version := f"{run.state} {len(run.progress.get('marks', ()))}"):
            parts["diagrams"] = _diagrams(run, version)
        if self._is_new("scene", (run.state, steps := run.progress.get("scene", []))):
            shown = [] if run.verdict == Verdict.FAILED else steps  # its findings have their own
            parts["scene"] = render_to_string("proxies/scene.html", {"run": run, "steps": shown})
        if self._is_new("outcome", run.state):
            parts["outcome"] = _outcome(run, self._may_act)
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


def _drawn(run: Run) -> range:
    is_whole = run.purpose in AUDITIONS and not run.additions.exists()
    protocols = run.specification.summary["protocols"] if is_whole else ()
    return range(1, min(len(protocols), MOST_DIAGRAMS) + 1)


def _diagrams(run: Run, version: str) -> str:
    kept = ((number, kept_depiction(run.specification, number)) for number in _drawn(run))
    painted = statuses(run)
    shown = [each for each in kept if each[1] and (painted or not run.verdict)]
    context = {"run": run, "depictions": shown, "statuses": painted, "version": version}
    return render_to_string("runs/diagrams.html", context)


def _finding(finding: Finding, may_act: bool) -> str:
    context = {
        "finding": finding,
        "may_act": may_act,
        "hindrance": hindrance(finding.run.replayed or finding),
    }
    return render_to_string("runs/finding.html", context)


def _waiting(run: Run) -> dict[str, Any]:
    outlook = outlook_of(run, Occupancy())
    if not (outlook and outlook.until):
        return {"reason": outlook.reason} if outlook else {}
    seconds = (outlook.until - timezone.now()).total_seconds()
    until = outlook.until if seconds > 600 else None
    return {"reason": outlook.reason, "left": _roughly(seconds), "until": until}


def _roughly(seconds: float) -> str:
    if seconds < 55:
        return f"{max(round(seconds / 5), 1) * 5} seconds"
    minutes = round(seconds / 60)
    return count(minutes, "minute") if minutes < 90 else count(round(minutes / 60), "hour")


def _status(run: Run, findings: int, waiting: dict[str, Any], may_act: bool) -> str:
    finished = run.state == State.FINISHED
    certificate = Certificate.objects.filter(run=run).first() if finished else None
    advice = run.findings.filter(level="should").count()
    counts = {"findings": findings - advice, "advice": advice}
    context: dict[str, Any] = {
        "run": run,
        "certificate": certificate,
        "setbacks": setbacks(run),
        **counts,
    }
    context |= {"waiting": waiting, "may_act": may_act, "certifies": run.purpose in AUDITIONS}
    context["has_gaps"] = any(each["gaps"] for each in run.specification.summary["protocols"])
    return render_to_string("runs/status.html", context | {"outcome": outcome(run)})


def _outcome(run: Run, may_act: bool) -> str:
    context: dict[str, Any] = {"run": run}
    if run.state == State.FINISHED and outcome(run) in ("", "unknown"):
        items = run.coverage.defer("witness")
        gaps = {status: items.filter(status=status) for status in ("missed", "infeasible")}
        context["form"] = form = ValuesForm(run) if may_act else None
        context["doubts"] = [each for each in run.doubts if not form or each not in form.setbacks]
        context["tally"] = [] if run.replayed_id else tally(run)
        context["gaps"] = [(name, rows.count(), rows[:MOST_GAPS]) for name, rows in gaps.items()]
    return render_to_string("runs/outcome.html", context)
