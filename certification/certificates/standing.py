"""What a verdict, a change or the calendar does to a certificate and its listing."""

from django.db import transaction
from django.utils import timezone

from certification.certificates.issuing import issue
from certification.certificates.models import Certificate, Standing
from certification.runs.models import Run, Verdict
from portal.sandbox.plain import Plain
from registry.services.listing import locked, set_status
from registry.services.models import Service, Status


def valid_certificate(service: Service) -> Certificate | None:
    return service.certificates.filter(status=Standing.VALID).first()


def apply_verdict(run: Run, report: Plain) -> None:
    """An inconclusive run or an error of ours is no evidence either way, and changes nothing."""
    service = run.service
    if run.verdict == Verdict.PASSED:
        withdraw(service, Standing.SUPERSEDED, "A later audition earned a new certificate.")
        issue(run, report)
        set_status(service, Status.LISTED)
    elif run.verdict == Verdict.FAILED:
        withdraw(service, Standing.SUSPENDED, "The service failed a later audition.")
        was_certified = service.status in (Status.LISTED, Status.SUSPENDED)
        set_status(service, Status.SUSPENDED if was_certified else Status.DENIED)


def withdraw(service: Service, standing: Standing, reason: str) -> None:
    service.certificates.filter(status=Standing.VALID).update(
        status=standing, status_reason=reason, status_changed_at=timezone.now()
    )


def expire_due() -> None:
    due = Certificate.objects.filter(status=Standing.VALID, expires_at__lte=timezone.now())
    for certificate in due.select_related("service"):
        with transaction.atomic():
            service = locked(certificate.service)
            if due.filter(id=certificate.id).exists():  # a run may have just replaced it
                withdraw(service, Standing.EXPIRED, "Its term has ended.")
                set_status(service, Status.PENDING)
