"""Writes a run's findings and its end, for as long as the writer holds the run."""

from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.dispatch import Signal
from django.utils import timezone

from certification.runs.leases import held, renew
from certification.runs.models import (
    AUDITIONS,
    Checkpoint,
    CoverageItem,
    Finding,
    Run,
    State,
    Verdict,
)
from certification.runs.purposes import kind_of
from certification.runs.telling import tell_of_end
from portal.accounts import audit
from portal.accounts.models import User
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.services.listing import locked

# Sent for an audition, with `run` and `report`, inside the transaction that stores the verdict.
finished = Signal()

REPORTED = ("verdict", "summary", "basis", "calls", "seconds")
REPORTED_LISTS = ("strategies", "doubts", "notes", "timings")
FOUND = ("level", "message", "operation", "requirement", "steps", "suite", "curl")


@transaction.atomic
def record_progress(run: Run, progress: Plain, findings: list[Plain], **changes: Any) -> bool:
    """Also the heartbeat. False when the run is no longer this task's."""
    if not renew(run, progress=progress, calls=progress.get("calls", 0), **changes):
        return False
    for finding in findings:
        _store_finding(run, finding)
    announce(run.id)
    return True


@transaction.atomic
def finish(run: Run, report: Plain) -> None:
    """The verdict and all that follows from it are stored together or not at all."""
    service = locked(run.service)
    results = {key: report[key] for key in (*REPORTED, *REPORTED_LISTS) if key in report}
    results |= {"sealed_supplies": "", "waits_for": "", "waits_until": None}
    if not held(run).update(
        state=State.FINISHED, lease=None, finished_at=timezone.now(), **results
    ):
        return
    Checkpoint.objects.filter(run=run).delete()
    findings = report.get("findings", [])
    run.findings.exclude(key__in=[finding["key"] for finding in findings]).delete()
    for finding in findings:
        _store_finding(run, finding)
    CoverageItem.objects.bulk_create(
        CoverageItem(run=run, number=number, **item)
        for number, item in enumerate(report.get("coverage", []), 1)
    )
    ended = service.runs.get(id=run.id)
    transaction.on_commit(partial(tell_of_end, ended))
    kind_of(run.purpose).finish(ended, report)
    if run.purpose in AUDITIONS:
        finished.send(Run, run=ended, report=report)
    announce(run.id, run.organisation_id)


def abandon(run: Run, verdict: Verdict, summary: str) -> None:
    """Ends a run that has no report. What it had found was not confirmed, and is dropped."""
    finish(run, {"verdict": verdict, "summary": summary})


@transaction.atomic
def cancel(run: Run, user: User) -> None:
    """Queued or running. The worker finds its lease gone, and ends the run's process."""
    locked(run.service)
    run = Run.objects.select_for_update().get(id=run.id)
    if run.state == State.FINISHED:
        raise ValidationError("This run has already finished.")
    held(run).update(cancelled=True)
    abandon(run, Verdict.INCONCLUSIVE, "The run was cancelled.")
    audit.record(
        user, "run.cancelled", run, f"{run} of {run.service} was cancelled.", [run.organisation]
    )


def _store_finding(run: Run, finding: Plain) -> None:
    fields = {key: finding[key] for key in FOUND}
    known = run.findings.filter(key=finding["key"]).first()
    if known is None:
        number = (run.findings.aggregate(last=Max("number"))["last"] or 0) + 1
        Finding.objects.create(
            run=run, number=number, key=finding["key"], check_name=finding["check"], **fields
        )
    elif any(getattr(known, key) != value for key, value in fields.items()):
        run.findings.filter(id=known.id).update(revision=known.revision + 1, **fields)
