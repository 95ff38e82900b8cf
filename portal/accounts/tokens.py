"""Tokens with which a program acts as a user, for one organisation."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from portal.accounts import audit
from portal.accounts.models import ApiToken, Scope, User
from portal.accounts.rights import ORDINARY_SCOPES

USUAL_DAYS = 90
MOST_DAYS = 366
USE_NOTED_EVERY = timedelta(minutes=1)  # or else each read would be a write


def scopes_open_to(user: User) -> list[Scope]:
    scopes = [*ORDINARY_SCOPES] if user.membership.may_write else [Scope.READ]
    scopes += [Scope.OPERATOR] if user.is_operator else []
    return [each for each in scopes if not user.token or each in user.token.scopes]


@transaction.atomic
def issue_token(
    user: User, name: str, scopes: Iterable[str] | None = None, days: int = USUAL_DAYS
) -> str:
    """A token that makes another can give it neither more scopes nor a longer life than its own."""
    allowed = scopes_open_to(user)
    wanted = {Scope.READ, *(allowed if scopes is None else scopes)}
    if beyond := wanted.difference(allowed):
        raise ValidationError({"scopes": f"You cannot give a token the scope '{min(beyond)}'."})
    if not 1 <= days <= MOST_DAYS:
        raise ValidationError({"days": f"A token lasts from 1 to {MOST_DAYS} days, not {days}."})
    expires_at = timezone.now() + timedelta(days=days)
    secret = f"aud_{secrets.token_urlsafe(32)}"
    token = user.membership.tokens.create(
        name=name,
        scopes=[each.value for each in allowed if each in wanted],
        digest=digest_of(secret),
        expires_at=min(expires_at, user.token.expires_at) if user.token else expires_at,
    )
    text = f"Made the token “{name}”, with the scopes {', '.join(token.scopes)}."
    audit.record(user, "token.issued", token, text, [user.organisation])
    return secret


def tokens_of(user: User) -> QuerySet[ApiToken]:
    """The user's own, for the organisation that they act for."""
    return user.membership.tokens.order_by("-created_at")


@transaction.atomic
def revoke_token(user: User, token: ApiToken) -> None:
    text = f"Revoked the token “{token}”."
    audit.record(user, "token.revoked", token, text, [token.membership.organisation])
    token.delete()


def bearer_of(secret: str) -> User | None:
    """The user, acting under the token's membership and scopes."""
    return _bearer(ApiToken.objects.filter(digest=digest_of(secret)))


def bearer_by_id(token_id: UUID | str) -> User | None:
    """For one who showed the secret earlier, if the token is still good."""
    return _bearer(ApiToken.objects.filter(id=token_id))


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _bearer(tokens: QuerySet[ApiToken]) -> User | None:
    now = timezone.now()
    good = tokens.filter(expires_at__gt=now, membership__user__is_active=True)
    if not (token := good.select_related("membership__user", "membership__organisation").first()):
        return None
    if not token.used_at or token.used_at < now - USE_NOTED_EVERY:
        tokens.update(used_at=now)
    user = token.membership.user
    user.acting_as, user.token = token.membership, token
    user.is_operator &= Scope.OPERATOR in token.scopes
    return user
