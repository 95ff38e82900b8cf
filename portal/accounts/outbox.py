"""Hands queued mail to the mail server, at least once."""

from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.db.models import F
from django.utils import timezone

from portal.accounts.audit import OPERATOR_TOPIC
from portal.accounts.models import Mail
from portal.live import announce
from portal.storage.batches import delete_in_batches

LEASE = timedelta(minutes=5)
FIRST_PAUSE = timedelta(seconds=15)
LONGEST_PAUSE = timedelta(hours=1)
MOST_ATTEMPTS = 80  # about three days
KEPT = timedelta(days=30)


def deliver_due() -> None:
    """Stops when the server fails, so that a dead one holds a worker for one time-out only."""
    due = Mail.objects.filter(state=Mail.State.QUEUED, due_at__lte=timezone.now())
    for mail in due.order_by("due_at") if settings.MAIL_SERVER else ():
        # If this worker dies, the lease lapses and another takes the mail.
        taken = due.filter(id=mail.id).update(
            due_at=timezone.now() + LEASE, attempts=F("attempts") + 1
        )
        if taken and not _deliver(mail):
            break


def retry(mail: Mail) -> None:
    unsent = Mail.objects.filter(id=mail.id, state=Mail.State.FAILED)
    if not unsent.update(state=Mail.State.QUEUED, attempts=0, due_at=timezone.now()):
        raise ValidationError("Only mail that has failed can be sent again.")


def forget_old() -> None:
    old = Mail.objects.filter(created_at__lt=timezone.now() - KEPT)
    delete_in_batches(old.exclude(state=Mail.State.QUEUED))


def _deliver(mail: Mail) -> bool:
    """Whether the server is fit to be given the next."""
    # The same id on each attempt lets a mailbox drop a duplicate.
    headers = {"Message-ID": f"<{mail.id}@{urlsplit(settings.PORTAL_URL).hostname}>"}
    state, failure, is_fit = Mail.State.SENT, "", True
    try:
        EmailMessage(mail.subject, mail.text, to=[mail.to], headers=headers).send()
    except (OSError, ValueError) as error:
        is_fit = isinstance(error, SMTPRecipientsRefused | SMTPDataError | ValueError)
        is_final = _is_hopeless(error) or mail.attempts + 1 >= MOST_ATTEMPTS
        state, failure = Mail.State.FAILED if is_final else Mail.State.QUEUED, str(error)
    pause = min(FIRST_PAUSE * 2 ** min(mail.attempts, 10), LONGEST_PAUSE)
    Mail.objects.filter(id=mail.id).update(
        state=state, failure=failure, due_at=timezone.now() + pause
    )
    announce(OPERATOR_TOPIC)
    return is_fit


def _is_hopeless(error: Exception) -> bool:
    """The address is at fault. A server that refuses the portal itself can still be mended."""
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return not isinstance(error, OSError)
