"""Asking a provider to allow trials. A contract needs a suite, and recording one needs consent.

The audit log is the only record: a request stands until the provider next saves its offer.
"""

from datetime import timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone

from certification.contracts import consent
from portal.accounts import audit
from portal.accounts.mail import notify
from portal.accounts.models import AuditEntry, Organisation, User
from registry.services.claims import in_use
from registry.services.models import Service, Status

ASKED = "offer.asked"
MOST_SHOWN = 10
STANDS_FOR = timedelta(days=30)
HOW_TO_ANSWER = "To agree, open trials under “Tests by others”. To refuse, save it as it is."


@transaction.atomic
def ask_for_trials(service: Service, user: User) -> None:
    service, own = in_use(service), user.organisation
    if consent.may_test(service, own):
        raise ValidationError(f"You may try {service} already.")
    if _recent(own).filter(subject=str(service.id)).exists():
        raise ValidationError(f"You have asked {service.provider} in the last 30 days.")
    text = f"{own} asks to try {service}"
    audit.record(user, ASKED, service, f"{text}.", [service.provider, own])
    address = settings.PORTAL_URL + reverse("monitoring", args=[service.id])
    notify(service.provider, text, f"{text} before a contract. {HOW_TO_ANSWER}\n\n{address}")


def unanswered(provider: Organisation) -> list[AuditEntry]:
    """The `subject` of each is the service's id."""
    later = audit.log_of(provider).filter(subject=OuterRef("subject"), id__gt=OuterRef("id"))
    standing = list(
        _recent(provider).exclude(Exists(later.filter(action=consent.CHANGED)))[:MOST_SHOWN]
    )
    services = provider.services.filter(id__in=[each.subject for each in standing])
    listed = {
        str(each) for each in services.filter(status=Status.LISTED).values_list("id", flat=True)
    }
    return [each for each in standing if each.subject in listed]


def _recent(party: Organisation) -> QuerySet[AuditEntry]:
    return audit.log_of(party).filter(action=ASKED, at__gt=timezone.now() - STANDS_FOR)
