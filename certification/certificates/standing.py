"""Each change of a certificate's status, with its listing, log entry and mail.

The caller holds the service's lock, and has checked who may do what.
"""

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from certification.certificates.grounds import Grounds
from certification.certificates.issuing import issue
from certification.certificates.models import (
    BY_HAND,
    IN_FORCE,
    Cause,
    Certificate,
    Hold,
    Standing,
)
from certification.runs.models import Verdict
from portal.accounts import audit
from portal.accounts.mail import notify
from portal.accounts.models import Organisation, User
from portal.live import announce
from registry.services.listing import set_status
from registry.services.models import Service, Status

LISTINGS = {Standing.VALID: Status.LISTED, Standing.SUSPENDED: Status.SUSPENDED}


def valid_certificate(service: Service) -> Certificate | None:
    return service.certificates.filter(status=Standing.VALID).first()


def latest_certificate(service: Service) -> Certificate | None:
    return service.certificates.first()


def in_force(service: Service) -> Certificate | None:
    return service.certificates.filter(status__in=IN_FORCE).first()


def holds_on(service: Service) -> QuerySet[Hold]:
    """Those that people have placed. Submitting the endpoint as a new service sheds none."""
    standard = service.version.standard_id if service.version else None
    twin = Q(
        certificate__service__provider=service.provider_id,
        certificate__claims__endpoint=service.public_endpoint,
    )
    if standard:
        twin &= Q(certificate__version__standard=standard) | Q(certificate__version=None)
    holds = Hold.objects.filter(cause__in=BY_HAND, lifted_at=None).select_related("organisation")
    return holds.filter(Q(certificate__service=service) | twin)


def apply_verdict(grounds: Grounds) -> Certificate | None:
    """Where no review is due. An inconclusive run, or an error of ours, changes nothing."""
    run, service = grounds.run, grounds.run.service
    if run.verdict == Verdict.PASSED and not holds_on(service).exists():
        return award(grounds)
    if run.verdict == Verdict.FAILED:
        if certificate := in_force(service):
            suspend(certificate, Cause.AUDITION, "The service failed a later audition.")
        else:
            set_status(service, Status.DENIED)
    return None


def award(grounds: Grounds) -> Certificate:
    service = grounds.run.service
    if earlier := in_force(service):
        _set(earlier, Standing.SUPERSEDED, "A later audition earned a new certificate.")
        _record(earlier, "superseded", None)
    certificate = issue(grounds, earlier)
    set_status(service, Status.LISTED)
    _tell(certificate, "issued", grounds.reviewer)
    return certificate


def suspend(
    certificate: Certificate,
    cause: Cause,
    reason: str,
    user: User | None = None,
    organisation: Organisation | None = None,
) -> None:
    """Does nothing if the certificate has ended, or this cause and holder have suspended it."""
    certificate.refresh_from_db()
    alike = certificate.holds.filter(cause=cause, organisation=organisation, lifted_at=None)
    if certificate.status in IN_FORCE and not alike.exists():
        certificate.holds.create(cause=cause, organisation=organisation, reason=reason)
        _settle(certificate)
        _tell(certificate, "suspended", user, reason)


def lift(certificate: Certificate, cause: Cause, reason: str) -> None:
    """For the portal's own tests, which never lift what a person decided."""
    release(certificate, certificate.holds.filter(cause=cause).exclude(cause__in=BY_HAND), reason)


def release(
    certificate: Certificate, holds: QuerySet[Hold], reason: str, user: User | None = None
) -> None:
    """A suspended certificate is valid again once no hold is left."""
    if not holds.filter(lifted_at=None).update(lifted_at=timezone.now()):
        return
    certificate.refresh_from_db()
    if certificate.standing == Standing.SUSPENDED:
        _settle(certificate)
    if certificate.status == Standing.VALID:
        _tell(certificate, "reinstated", user, reason)
    else:
        _record(certificate, "released from a hold", user, reason)


def end(
    certificate: Certificate, standing: Standing, reason: str, user: User | None = None
) -> None:
    _set(certificate, standing, reason)
    set_status(certificate.service, Status.PENDING)
    _tell(certificate, standing.value, user, reason)


def address_of(certificate: Certificate) -> str:
    return f"{settings.PORTAL_URL}{certificate.get_absolute_url()}"


def _settle(certificate: Certificate) -> None:
    reasons = list(certificate.holds.filter(lifted_at=None).values_list("reason", flat=True))
    standing = Standing.SUSPENDED if reasons else Standing.VALID
    _set(certificate, standing, " ".join(reasons))
    set_status(certificate.service, LISTINGS[standing])


def _set(certificate: Certificate, standing: Standing, reason: str) -> None:
    if certificate.status != standing:
        certificate.status, certificate.status_changed_at = standing, timezone.now()
    certificate.status_reason = reason
    certificate.save(update_fields=["status", "status_reason", "status_changed_at"])


def _tell(certificate: Certificate, event: str, user: User | None, reason: str = "") -> None:
    text = _record(certificate, event, user, reason)
    subject = f"Certificate {event}: {certificate}"
    notify(certificate.service.provider, subject, f"{text}\n\n{address_of(certificate)}")


def _record(certificate: Certificate, event: str, user: User | None, reason: str = "") -> str:
    body = certificate.version.standard.body if certificate.version else None
    holders = Organisation.objects.filter(holds__certificate=certificate)
    involved = (certificate.service.provider, certificate.certifier, body, *holders)
    parties = [each for each in involved if each]
    verb = "has" if event == Standing.EXPIRED else "was"
    text = f"The certificate of {certificate} {verb} {event}. {reason}".strip()
    audit.record(user, f"certificate.{event.split()[0]}", certificate, text, parties)
    rows = (certificate.id, certificate.service_id, certificate.version_id)
    announce("directory", *filter(None, rows), *(each.id for each in parties))
    return text
