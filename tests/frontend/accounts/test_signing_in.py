import base64
import re
import time

import pytest
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP
from django.test import Client

from portal.accounts import audit, outbox, sign_in
from portal.accounts.models import Mail, User
from tests.actors.members import an_operator
from tests.frontend.browsing import words

EMAIL, PASSWORD = "ada@example.org", "correct horse staple"
LINK = r"http://127\.0\.0\.1:8000(/accounts/[^\s<]+)"

pytestmark = pytest.mark.django_db


def sign_up(client):
    fields = {"organisation": "Acme", "email": EMAIL, "password1": PASSWORD}
    return client.post("/accounts/signup/", fields, follow=True)


def signing_in(client, password=PASSWORD, email=EMAIL):
    return client.post("/accounts/login/", {"login": email, "password": password}, follow=True)


def is_in(client):
    return client.get("/accounts/").status_code == 200


def turn_on_two_factor(client):
    """Gives the key and the recovery codes."""
    assert "Confirm that it is you" in words(client.get("/accounts/two-factor/on/", follow=True))
    client.post("/accounts/again/", {"password": PASSWORD})
    key = re.search(r"<code.*?>(\w+)</code>", client.get("/accounts/two-factor/on/").text)[1]
    code = TOTP(base64.b32decode(key), 6, SHA1(), 30).generate(time.time()).decode()
    page = client.post("/accounts/two-factor/on/", {"code": code}, follow=True)
    return key, re.search(r"<code.*?>([^<]+)</code>", page.text)[1].split()


def test_with_a_mail_server_an_address_is_verified_before_it_signs_in(client, mailbox, settings):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    assert "Look in your mail" in words(sign_up(client))
    assert not is_in(client)
    outbox.deliver_due()
    link = re.search(LINK, mailbox.messages[0].get_content())[1]
    assert EMAIL in words(client.get(link))
    client.post(link)
    assert is_in(client)

    settings.ACCOUNT_EMAIL_NOTIFICATIONS, settings.MFA_ALLOW_UNVERIFIED_EMAIL = True, False
    turn_on_two_factor(client)
    assert "Use your password" in words(client.get("/accounts/two-factor/again/"))
    client.post("/accounts/two-factor/off/")
    assert "Deactivated" in Mail.objects.first().subject

    (watcher := Client()).force_login(an_operator())
    for page in (watcher.get("/operator/mail/"), watcher.get("/api/v1/operator/mail/")):
        assert EMAIL in page.text
        assert link not in page.text


def test_with_no_mail_server_the_operator_passes_on_a_reset_link_that_works_once(client):
    sign_up(elsewhere := Client())
    asked = client.post("/accounts/password/reset/", {"email": EMAIL}, follow=True)
    assert "Ask the operator" in words(asked)
    (watcher := Client()).force_login(an_operator())
    link = re.search(LINK, watcher.get("/operator/mail/").text)[1]

    fields = dict.fromkeys(["password1", "password2"], "another fine phrase")
    assert "password is changed" in words(client.post(client.get(link).url, fields, follow=True))
    assert "no longer works" in words(Client().get(link, follow=True))
    signing_in(client, "another fine phrase")
    assert (is_in(client), is_in(elsewhere)) == (True, False)


def test_an_address_that_was_never_verified_changes_at_once(client, owner):
    sign_up(client)
    client.post("/accounts/again/", {"password": PASSWORD})
    assert "already" in words(client.post("/accounts/email/", {"email": owner.email.upper()}))
    client.post("/accounts/email/", {"email": "New@example.org"})
    signing_in(other := Client(), email="new@example.org")
    assert is_in(other)


def test_a_verified_address_changes_only_once_the_new_one_is_verified(client):
    sign_up(client)
    EmailAddress.objects.update(verified=True)
    client.post("/accounts/again/", {"password": PASSWORD})
    fields = {"email": "new@example.org", "action_add": ""}
    assert "yet to be verified" in words(client.post("/accounts/email/", fields, follow=True))
    assert User.objects.get().email == EMAIL
    client.post(re.search(LINK, Mail.objects.get(to="new@example.org").text)[1])
    assert User.objects.get().email == "new@example.org"
    assert audit.whole_log().first().action == "address.changed"


def test_two_factor_sign_in_takes_a_code_and_each_recovery_code_once(
    client, django_capture_on_commit_callbacks
):
    sign_up(client)
    with django_capture_on_commit_callbacks(execute=True):
        key, codes = turn_on_two_factor(client)
    assert key not in str([each.data for each in Authenticator.objects.all()])
    assert audit.whole_log().first().action == "two_factor.added"

    for code, admitted in (("wrong", False), (codes[0], True), (codes[0], False)):
        other = Client()
        assert "Enter your code" in words(signing_in(other))
        other.post("/accounts/two-factor/code/", {"code": code})
        assert is_in(other) == admitted

    sign_in.reset_two_factor(EMAIL)
    signing_in(other := Client())
    assert is_in(other)
