"""What finished runs and changed services mean for certificates."""

from django.dispatch import receiver

from certification.certificates.models import Standing
from certification.certificates.standing import apply_verdict, withdraw
from certification.runs.models import Purpose, Run
from certification.runs.recording import finished
from portal.sandbox.plain import Plain
from registry.services.models import Service
from registry.services.signals import amended


@receiver(finished)
def follow_verdict(run: Run, report: Plain, **_: object) -> None:
    if run.purpose == Purpose.AUDITION:
        apply_verdict(run, report)


@receiver(amended)
def revoke_outdated(service: Service, claim: bool, **_: object) -> None:
    if claim:
        reason = "The provider changed the service's name, release, endpoint or specification."
        withdraw(service, Standing.REVOKED, reason)
