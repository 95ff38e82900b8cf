"""Runs one finding's case again. A replay is no audition, and no certificate follows from it."""

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.engine.credentials.masking import MASK
from certification.runs.models import Finding, Run, State, Verdict
from certification.runs.queue import enqueue
from registry.services.control import clearance
from registry.services.listing import locked


def hindrance(finding: Finding) -> str:
    """Why it cannot be replayed, if so."""
    if not finding.suite:
        return "This finding cannot be written as a case, so only a whole run looks for it again."
    if MASK in finding.suite:
        return "This finding's case holds a masked secret, so only a whole run looks for it again."
    if finding.run.state != State.FINISHED:
        return "A finding can be replayed once its run has finished."
    return ""


def request_replay(finding: Finding) -> Run:
    """Against the service as it is now. Gives the new replay, or the one still open."""
    finding = finding.run.replayed or finding
    if reason := hindrance(finding):
        raise ValidationError(reason)
    clearance(finding.run.service)
    with transaction.atomic():
        return enqueue(locked(finding.run.service), finding)


def outcome(replay: Run) -> str:
    """`present`, `gone` or `unknown` once a replay has finished, and else nothing."""
    if not (replay.replayed and replay.verdict):
        return ""
    original = replay.replayed
    # A case that breaks off before its last call has not come as far as the fault.
    alike = replay.findings.filter(operation=original.operation)
    if any(len(each.steps) >= len(original.steps) for each in alike):
        return "present"
    return "gone" if replay.verdict == Verdict.PASSED else "unknown"
