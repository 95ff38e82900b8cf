"""Runs one finding's case again. A replay is no audition, and no certificate follows from it."""

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.engine.credentials.masking import MASK
from certification.runs.models import Finding, Purpose, Run, State, Verdict
from certification.runs.queue import enqueue
from portal.accounts.models import User
from registry.services.claims import testable
from registry.services.control import clearance


def hindrance(finding: Finding) -> str:
    """Why it cannot be replayed, if so."""
    if finding.run.organisation_id != finding.run.service.provider_id:
        return "Only a whole run looks for this finding again."
    if not finding.suite:
        return "This finding cannot be written as a case, so only a whole run looks for it again."
    if MASK in finding.suite:
        return "This finding's case holds a masked secret, so only a whole run looks for it again."
    if finding.run.state != State.FINISHED:
        return "A finding can be replayed once its run has finished."
    return ""


def request_replay(finding: Finding, user: User | None = None) -> Run:
    """Against the service as it is now. Gives the new replay, or the one still open."""
    finding = finding.run.replayed or finding
    if reason := hindrance(finding):
        raise ValidationError(reason)
    clearance(finding.run.service)
    with transaction.atomic():
        service = testable(finding.run.service)
        if finding.run.side_effects and not service.side_effects:  # its calls may be malicious
            raise ValidationError(
                "This finding was made with side effects allowed. Allow them again."
            )
        return enqueue(service, Purpose.REPLAY, user, replayed=finding)


def outcome(replay: Run) -> str:
    """`present`, `gone` or `unknown` once a replay has finished, and else nothing."""
    if not (replay.replayed and replay.verdict):
        return ""
    findings = list(replay.findings.all())
    if any(_is_alike(each, replay.replayed) for each in findings):
        return "present"
    # Not by the verdict, which is inconclusive for a case that rightly ends in a refusal.
    is_played = replay.coverage.filter(kind="case", status="covered").exists()
    return "gone" if is_played and replay.verdict != Verdict.FAILED else "unknown"


def _is_alike(found: Finding, original: Finding) -> bool:
    """A case that breaks off before its last call has not come as far as the fault."""
    is_as_far = found.operation == original.operation and len(found.steps) >= len(original.steps)
    return is_as_far and (found.level == "must" or found.check_name == original.check_name)
