"""Encrypts secrets at rest, under a key derived from the portal's secret key."""

import json
from base64 import urlsafe_b64encode
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac


class WrongKey(Exception):
    """This process has another secret key than the one that sealed the data."""


def seal(value: Any) -> str:
    return _cipher().encrypt(json.dumps(value).encode()).decode()


def unseal(sealed: str) -> Any:
    try:
        return json.loads(_cipher().decrypt(sealed))
    except InvalidToken as error:
        raise WrongKey(
            "The database was written under another secret key. Give every process the same "
            "AUDITION_SECRET_KEY, or the data folder that holds the first secret.key."
        ) from error


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("sealing", "", algorithm="sha256").digest()))
