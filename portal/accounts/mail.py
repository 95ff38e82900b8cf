"""Puts mail in the outbox, in the caller's transaction: it leaves only if that commits."""

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet

from portal.accounts.audit import OPERATOR_TOPIC
from portal.accounts.models import Mail, Organisation, User
from portal.accounts.sealing import seal
from portal.accounts.tasks import deliver_mail
from portal.live import announce


def send(address: str, subject: str, text: str) -> Mail:
    mail = Mail.objects.create(
        to=address,
        subject=" ".join(subject.split()),
        sealed_text=seal(text),
        state=Mail.State.QUEUED if settings.MAIL_SERVER else Mail.State.SHOWN,
    )
    announce(OPERATOR_TOPIC)
    if settings.MAIL_SERVER:
        transaction.on_commit(deliver_mail.delay, robust=True)
    return mail


def tell(users: QuerySet[User], subject: str, text: str) -> None:
    """A mail server carries nothing to an address that is not verified."""
    if settings.MAIL_SERVER:
        users = users.filter(emailaddress__email=F("email"), emailaddress__verified=True)
    for user in users.filter(is_active=True):
        send(user.email, subject, text)


def notify(organisation: Organisation, subject: str, text: str) -> None:
    tell(organisation.members.all(), subject, text)
