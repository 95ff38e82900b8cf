"""Signs claims as a compact JWS, and publishes the keys that verify them."""

from typing import Any

from django.db import transaction
from joserfc import jwt
from joserfc.jwk import ECKey

from certification.certificates.models import SigningKey
from certification.certificates.verifying import ALGORITHM
from portal.accounts import audit
from portal.accounts.models import User
from portal.accounts.rights import require_operator
from portal.accounts.sealing import seal, unseal


def signing_key() -> ECKey:
    """Made on first use. Of two processes that make one at once, the database keeps one."""
    stored = SigningKey.objects.filter(current=True).first()
    if stored is None:
        key = ECKey.generate_key("P-256", {"use": "sig", "alg": ALGORITHM}, auto_kid=True)
        stored, _ = SigningKey.objects.get_or_create(
            current=True,
            defaults={
                "kid": key.thumbprint(),
                "public": key.as_dict(private=False),
                "sealed_private": seal(key.as_dict(private=True)),
            },
        )
    return ECKey.import_key(unseal(stored.sealed_private))


@transaction.atomic
def rotate(user: User) -> SigningKey:
    """A retired key signs nothing more, and stays in the key set for what it has signed."""
    require_operator(user)
    SigningKey.objects.filter(current=True).update(current=False, sealed_private="")
    key = SigningKey.objects.get(kid=signing_key().kid)
    audit.record(user, "key.rotated", key, f"Certificates are now signed with the key {key}.")
    return key


def sign(claims: dict[str, Any], key: ECKey) -> str:
    return jwt.encode({"alg": ALGORITHM, "kid": key.kid}, claims, key)


def key_set() -> dict[str, Any]:
    return {"keys": list(SigningKey.objects.values_list("public", flat=True))}
