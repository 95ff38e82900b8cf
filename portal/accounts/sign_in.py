"""Records changes to how a user signs in, and what the operator can do about them."""

from typing import Any

from allauth.account import signals as account
from allauth.account.models import EmailAddress
from allauth.mfa import signals as mfa
from allauth.mfa.models import Authenticator
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models.signals import post_delete, post_save
from django.utils import timezone

from portal.accounts import audit, mail
from portal.accounts.models import Membership, User
from portal.live import announce

CHANGES = {
    account.password_changed: ("password.changed", "Changed their password."),
    account.password_reset: ("password.reset", "Reset their password by a mailed link."),
    mfa.authenticator_added: ("two_factor.added", "Turned on two-factor sign-in."),
    mfa.authenticator_removed: ("two_factor.removed", "Turned off two-factor sign-in."),
}


def record_change(signal: Any, user: User, authenticator: Any = None, **_: Any) -> None:
    if not authenticator or authenticator.type == Authenticator.Type.TOTP:
        action, text = CHANGES[signal]
        audit.record(user, action, user, text, user.organisations.all())


def record_new_address(
    user: User, from_email_address: Any, to_email_address: Any, **_: Any
) -> None:
    if from_email_address:
        _record_address(user, from_email_address.email, to_email_address.email)


def rights_topic(user_id: object) -> str:
    """Announced when a user may have lost rights, so that their open sockets check."""
    return f"rights.{user_id}"


def question_rights(instance: User | Membership | Session, **_: Any) -> None:
    match instance:
        case User(id=user_id) | Membership(user_id=user_id):
            announce(rights_topic(user_id))
        case Session() if instance.expire_date > timezone.now():
            announce(rights_topic(instance.get_decoded().get(SESSION_KEY)))


def listen() -> None:
    for signal in CHANGES:
        signal.connect(record_change)
    account.email_changed.connect(record_new_address)
    post_save.connect(question_rights, User)
    post_delete.connect(question_rights, Membership)
    post_delete.connect(question_rights, Session)


def is_verified(user: User) -> bool:
    return bool(EmailAddress.objects.filter(user=user, verified=True).exists())


@transaction.atomic
def replace_unverified_address(user: User, email: str) -> None:
    """At once, as at sign-up. allauth would drop it before the new one could be verified."""
    email = email.lower()
    if User.objects.filter(email=email).exists():
        raise ValidationError({"email": f"An account has the address {email} already."})
    _record_address(user, user.email, email)
    EmailAddress.objects.filter(user=user).delete()
    EmailAddress.objects.create(user=user, email=email, primary=True)
    User.objects.filter(id=user.id).update(email=email)


def has_two_factor(user: User) -> bool:
    return bool(Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists())


@transaction.atomic
def reset_two_factor(email: str) -> None:
    """For one who has lost both the device and the recovery codes."""
    user = _user(email)
    if not Authenticator.objects.filter(user=user).delete()[0]:
        raise ValidationError(f"{user} does not use two-factor sign-in.")
    text = f"The operator turned off two-factor sign-in for {user}."
    audit.record(None, "two_factor.reset", user, text, user.organisations.all())
    mail.send(user.email, "Two-factor sign-in was turned off", text)


@transaction.atomic
def dismiss_operator(email: str) -> None:
    user = _user(email)
    if not User.objects.filter(id=user.id, is_operator=True).update(is_operator=False):
        raise ValidationError(f"{user} is not an operator.")
    audit.record(None, "operator.dismissed", user, f"{user} is no longer an operator.")
    question_rights(user)


def _record_address(user: User, old: str, new: str) -> None:
    text = f"Changed their address from {old} to {new}."
    audit.record(user, "address.changed", user, text, user.organisations.all())


def _user(email: str) -> User:
    if not (user := User.objects.filter(email__iexact=email).first()):
        raise ValidationError(f"No account has the address '{email}'.")
    return user
