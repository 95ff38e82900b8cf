"""Mail to the people of an organisation."""

from functools import partial

from django.core.mail import send_mail
from django.db import transaction

from portal.accounts.models import Organisation


def notify(organisation: Organisation, subject: str, text: str) -> None:
    """Leaves only if the caller's transaction commits."""
    for member in organisation.members.filter(is_active=True):
        send = partial(send_mail, " ".join(subject.split()), text, None, [member.email])
        transaction.on_commit(send, robust=True)
