"""Tokens with which a program acts as a user."""

import hashlib
import secrets

from django.db import transaction

from portal.accounts.models import User


@transaction.atomic
def replace_token(user: User) -> str:
    token = f"aud_{secrets.token_urlsafe(32)}"
    user.tokens.all().delete()
    user.tokens.create(digest=_digest(token))
    return token


def bearer_of(token: str) -> User | None:
    return User.objects.filter(is_active=True, tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
