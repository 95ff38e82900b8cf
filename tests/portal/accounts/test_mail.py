from contextlib import suppress

import pytest
from allauth.account.models import EmailAddress
from django.db import transaction
from django.utils import timezone

from portal.accounts import mail, outbox
from portal.accounts.models import Mail
from tests.actors.members import colleague
from tests.support.processes import free_port

pytestmark = pytest.mark.django_db


def deliver_later():
    Mail.objects.update(due_at=timezone.now())
    outbox.deliver_due()
    return Mail.objects.get()


def test_mail_arrives_once_with_its_subject_on_one_line(mailbox):
    mail.send("ada@example.org", "Zażółć\r\nBcc: eve@example.org", "Καλημέρα")
    assert "Καλημέρα" not in Mail.objects.get().sealed_text
    outbox.deliver_due()
    assert deliver_later().state == "sent"
    [message] = mailbox.messages
    assert message["Subject"] == "Zażółć Bcc: eve@example.org"
    assert (message["To"], message.get_content().strip()) == ("ada@example.org", "Καλημέρα")


def test_no_mail_leaves_for_a_change_that_is_rolled_back(mailbox):
    with suppress(KeyError), transaction.atomic():
        mail.send("ada@example.org", "Issued", "")
        raise KeyError
    outbox.deliver_due()
    assert not mailbox.messages


def test_mail_outlasts_a_server_that_is_away_or_busy(mailbox, settings):
    mail.send("ada@example.org", "Issued", "")
    settings.EMAIL_PORT = free_port()
    assert "refused" in deliver_later().failure
    settings.EMAIL_PORT, mailbox.refusal = mailbox.port, "451 Busy"
    assert deliver_later().state == "queued"
    mailbox.refusal = None
    outbox.deliver_due()
    assert not mailbox.messages, "it pauses between attempts"
    assert (deliver_later().attempts, len(mailbox.messages)) == (3, 1)


def test_an_address_that_is_refused_for_good_waits_for_the_operator(mailbox):
    mail.send("ada@example.org", "Issued", "")
    mailbox.refusal = "550 No such user"
    assert deliver_later().state == "failed"
    mailbox.refusal = None
    assert deliver_later().state == "failed"
    outbox.retry(Mail.objects.get())
    assert deliver_later().state == "sent"


def test_a_server_carries_notices_only_to_verified_addresses(mailbox, owner):
    colleague(owner)
    EmailAddress.objects.create(user=owner, email=owner.email, verified=True)
    mail.notify(owner.organisation, "Issued", "")
    assert Mail.objects.get().to == owner.email


def test_mail_from_before_a_server_was_set_is_never_sent(owner, request):
    mail.notify(owner.organisation, "Issued", "")
    mailbox = request.getfixturevalue("mailbox")
    assert (deliver_later().state, mailbox.messages) == ("shown", [])
