"""Signs claims as a compact JWS, and publishes the keys that verify them."""

from typing import Any

from joserfc import jwt
from joserfc.jwk import ECKey

from certification.certificates.models import SigningKey
from portal.accounts.sealing import seal, unseal

ALGORITHM = "ES256"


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


def sign(claims: dict[str, Any], key: ECKey) -> str:
    return jwt.encode({"alg": ALGORITHM, "kid": key.kid}, claims, key)


def key_set() -> dict[str, Any]:
    return {"keys": list(SigningKey.objects.values_list("public", flat=True))}
