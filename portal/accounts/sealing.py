"""Encrypts secrets at rest, under a key derived from the portal's secret key.

A column that holds the result is named `sealed` or `sealed_...`, which is how rotation finds it.
"""

import json
from base64 import urlsafe_b64encode
from typing import Any

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.utils.crypto import salted_hmac


class WrongKey(Exception):
    """This process has another secret key than the one that sealed the data."""

    def __str__(self) -> str:
        return (
            "The database was written under another secret key. Give every process the same "
            "AUDITION_SECRET_KEY, or the data folder that holds the first secret.key. "
            "To change the key, name the old one in AUDITION_SECRET_KEY_FALLBACKS."
        )


def secret_keys() -> list[str]:
    """The first seals. During a rotation, the others still open what they sealed."""
    return [settings.SECRET_KEY, *map(str, settings.SECRET_KEY_FALLBACKS)]


def is_sealed(column: str) -> bool:
    return column.partition("_")[0] == "sealed"


def seal(value: Any) -> str:
    return _cipher(settings.SECRET_KEY).encrypt(json.dumps(value).encode()).decode()


def unseal(sealed: str) -> Any:
    try:
        return json.loads(MultiFernet(map(_cipher, secret_keys())).decrypt(sealed))
    except InvalidToken as error:
        raise WrongKey from error


def resealed(sealed: str) -> str:
    """Under the first key. What is so already comes back unchanged."""
    try:
        _cipher(settings.SECRET_KEY).extract_timestamp(sealed)
    except InvalidToken:
        return seal(unseal(sealed))
    return sealed


def _cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sealing", "", key, algorithm="sha256").digest()))
