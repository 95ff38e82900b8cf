"""The end of a certificate's term: reminders, and expiry."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone
from django.utils.dateformat import format as format_date

from certification.certificates.models import IN_FORCE, TERM_ENDED, Certificate, Standing
from certification.certificates.standing import address_of, end
from portal.accounts.mail import notify
from registry.services.listing import locked

REMINDERS = tuple(timedelta(days=days) for days in (30, 7, 1))


def expire_due() -> None:
    due = Certificate.objects.filter(status__in=IN_FORCE, expires_at__lte=timezone.now())
    for certificate in due.select_related("service"):
        with transaction.atomic():
            locked(certificate.service)
            if present := due.filter(id=certificate.id).first():  # a run may have replaced it
                end(present, Standing.EXPIRED, TERM_ENDED)


def remind_due() -> None:
    """Once for each of the reminders, or once for all that fell due while the portal was off."""
    now = timezone.now()
    for notice in REMINDERS:
        due = Certificate.objects.filter(
            Q(reminded_at=None) | Q(reminded_at__lt=F("expires_at") - notice),
            status=Standing.VALID,
            expires_at__range=(now, now + notice),
        )
        for certificate in due.select_related("service__provider"):
            with transaction.atomic():
                if due.filter(id=certificate.id).update(reminded_at=now):
                    _remind(certificate)


def _remind(certificate: Certificate) -> None:
    day = format_date(certificate.expires_at, "j F Y")
    text = (
        f"The certificate of {certificate} expires on {day}, and the service then leaves the "
        f"directory. Renew it on its page.\n\n{address_of(certificate)}"
    )
    notify(certificate.service.provider, f"Certificate expires on {day}: {certificate}", text)
