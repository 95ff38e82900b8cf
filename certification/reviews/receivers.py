"""What applications, finished runs and changed services mean for reviews."""

from django.dispatch import receiver

from certification.certificates.receivers import CHANGED
from certification.reviews.applying import apply, close, follow, open_review
from certification.reviews.models import Attempt
from certification.runs.models import Run
from certification.runs.recording import finished
from portal.accounts.models import Organisation, User
from registry.services import signals
from registry.services.models import Service


@receiver(signals.applied)
def take_application(
    service: Service, user: User | None = None, certifier: Organisation | None = None, **_: object
) -> None:
    apply(service, user, certifier)


@receiver(finished)
def follow_attempt(run: Run, **_: object) -> None:
    if attempt := Attempt.objects.filter(run=run).first():
        follow(attempt)


@receiver(signals.amended)
def close_outdated(service: Service, claim: bool, user: User | None = None, **_: object) -> None:
    if claim:
        close_ended(service, CHANGED, user)


@receiver(signals.ended)
def close_ended(service: Service, reason: str, user: User | None = None, **_: object) -> None:
    if review := open_review(service):
        close(review, reason, user)
