"""What finished runs and changed services mean for certificates."""

from django.dispatch import receiver

from certification.certificates.grounds import Grounds
from certification.certificates.models import Standing
from certification.certificates.standing import apply_verdict, end, holds_on, in_force
from certification.runs.models import Purpose, Run, Verdict
from certification.runs.recording import finished
from portal.accounts.models import User
from registry.services import signals
from registry.services.models import Service

CHANGED = "The provider changed the service's name, release, endpoint or specification."


@receiver(finished)
def follow_verdict(run: Run, **_: object) -> None:
    if run.purpose != Purpose.AUDITION:
        return
    apply_verdict(Grounds(run))
    if run.verdict == Verdict.PASSED and (hold := holds_on(run.service).first()):
        run.notes.append(f"No certificate follows until {hold.holder} lifts its {hold.cause}.")
        run.save(update_fields=["notes"])


@receiver(signals.amended)
def revoke_outdated(service: Service, claim: bool, user: User | None = None, **_: object) -> None:
    if claim:
        revoke_ended(service, CHANGED, user)


@receiver(signals.ended)
def revoke_ended(service: Service, reason: str, user: User | None = None, **_: object) -> None:
    if certificate := in_force(service):
        end(certificate, Standing.REVOKED, reason, user)
