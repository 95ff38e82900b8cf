"""Checks a certificate against a key set, and an evidence bundle against a certificate.

Needs no Django. Keys come from the caller alone: no `jku`, `jwk` or `iss` is ever followed.
"""

import base64
import hashlib
import json
from typing import Any

from joserfc import jws
from joserfc.errors import JoseError
from joserfc.jwk import ECKey

ALGORITHM = "ES256"


class Invalid(Exception):
    """The message says why the certificate or its evidence is refused."""


def verified_claims(token: str, keys: list[dict[str, Any]]) -> dict[str, Any]:
    header, payload = _parts(token)
    if (algorithm := header.get("alg")) != ALGORITHM:
        raise Invalid(f"It names the algorithm {algorithm!r}. Certificates use {ALGORITHM} only.")
    kid = header.get("kid")
    if not (key := next((each for each in keys if kid and each.get("kid") == kid), None)):
        raise Invalid(f"Its key {kid!r} is not in the key set. It was altered, or is another's.")
    registry = jws.JWSRegistry(algorithms=[ALGORITHM])
    registry.max_payload_length = len(token)  # there is no limit to the number of waivers
    try:
        jws.deserialize_compact(token, ECKey.import_key(key), registry=registry)
    except (JoseError, ValueError, TypeError) as error:
        raise Invalid("The signature does not match. The certificate was altered.") from error
    if "evidence_sha256" not in payload:
        raise Invalid("The signature matches, but what it signs is no certificate.")
    return payload


def check_evidence(claims: dict[str, Any], bundle: bytes) -> None:
    if hashlib.sha256(bundle).hexdigest() != claims["evidence_sha256"]:
        raise Invalid("The evidence is not the bundle that this certificate was signed over.")


def _parts(token: str) -> tuple[dict[str, Any], dict[str, Any]]:
    try:
        header, payload, _ = map(_decoded, token.split("."))
        parts = json.loads(header), json.loads(payload)
    except (ValueError, RecursionError):
        parts = None, None
    if not all(isinstance(each, dict) for each in parts):
        raise Invalid("This is not a whole compact JWS. It was altered, or is no certificate.")
    return parts


def _decoded(part: str) -> bytes:
    """Strictly: the last character has spare bits, in which a change would go unnoticed."""
    raw = base64.urlsafe_b64decode(part + "==")
    if base64.urlsafe_b64encode(raw).decode().rstrip("=") != part:
        raise ValueError(part)
    return raw
