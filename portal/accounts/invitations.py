"""One-time links that make someone a member, or an operator."""

import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from portal.accounts import audit, mail
from portal.accounts.models import Invitation, Organisation, User
from portal.accounts.organisations import locked
from portal.accounts.rights import require_admin
from portal.accounts.tokens import digest_of

LASTS = timedelta(days=7)
MOST_OPEN = 100
OPERATOR_LINK_LASTS = timedelta(days=1)


@transaction.atomic
def invite(admin: User, role: str, email: str = "") -> tuple[Invitation, str]:
    """With its link, which is not kept. Inviting an address again ends its earlier link."""
    require_admin(admin)
    organisation, email = admin.organisation, email.lower()
    if organisation.members.filter(email=email).exists():
        raise ValidationError({"email": f"{email} is a member already."})
    if invitations_of(organisation).count() >= MOST_OPEN:
        raise ValidationError(f"{MOST_OPEN} invitations are open already. Cancel one first.")
    invitation, link = _create(
        LASTS, organisation=organisation, inviter=admin.membership, email=email, role=role
    )
    text = f"Invited {invitation} to {organisation} as {role}."
    audit.record(admin, "invitation.made", invitation, text, [organisation])
    if email:
        organisation.invitations.filter(email=email).exclude(id=invitation.id).delete()
        mail.send(
            email,
            f"Join {organisation} on Audition",
            f"{admin} invites you to {organisation} as {role}.\n\n{link}\n\n"
            f"The link works once, for {LASTS.days} days. If you do not know them, ignore it.",
        )
    return invitation, link


@transaction.atomic
def invite_operator() -> str:
    invitation, link = _create(OPERATOR_LINK_LASTS)
    audit.record(None, "operator.invited", invitation, "Printed a link that makes an operator.")
    return link


def invitations_of(organisation: Organisation) -> QuerySet[Invitation]:
    return _open().filter(organisation=organisation).order_by("-created_at")


def invitation_with(secret: str) -> Invitation | None:
    return _open().filter(digest=digest_of(secret)).first()


@transaction.atomic
def cancel(admin: User, invitation: Invitation) -> None:
    require_admin(admin)
    text = f"Cancelled the invitation of {invitation}."
    audit.record(admin, "invitation.cancelled", invitation, text, [admin.organisation])
    invitation.delete()


@transaction.atomic
def accept(user: User, invitation: Invitation) -> None:
    """A new member acts for the organisation from now on."""
    organisation = invitation.organisation and locked(invitation.organisation)
    if invitation.email and invitation.email != user.email.lower():
        raise ValidationError(
            f"This invitation is for {invitation.email}, and you are signed in as {user}."
        )
    if organisation and organisation.members.contains(user):
        raise ValidationError(f"You are a member of {organisation} already.")
    if not _open().filter(id=invitation.id).delete()[0]:
        raise ValidationError("This link has just been used or cancelled. Ask for a new one.")
    if organisation:
        organisation.memberships.create(user=user, role=invitation.role)
        text = f"Joined {organisation} as {invitation.role}."
        audit.record(user, "member.joined", user, text, [organisation])
    else:
        # Each start without an operator printed a link, and logs are read by many.
        Invitation.objects.filter(organisation=None).delete()
        user.is_operator = True
        user.save(update_fields=["is_operator"])
        audit.record(user, "operator.made", user, "Became an operator of the portal.")


def _open() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def _create(lasts: timedelta, **fields: Any) -> tuple[Invitation, str]:
    secret = secrets.token_urlsafe(32)
    invitation = Invitation.objects.create(
        digest=digest_of(secret), expires_at=timezone.now() + lasts, **fields
    )
    return invitation, settings.PORTAL_URL + reverse("invitation", args=[secret])
