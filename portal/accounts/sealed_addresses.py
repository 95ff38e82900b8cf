"""A column for addresses, whose query may hold a key and is therefore stored encrypted."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.conf import settings
from django.db import models
from django.db.models.functions import Cast
from django.utils.crypto import salted_hmac

from portal.accounts.sealing import WrongKey, secret_keys

if TYPE_CHECKING:
    TextField = models.TextField[str, str]
else:
    TextField = models.TextField


class AddressField(TextField):
    """Seals all that follows the first `?`. Equal texts are sealed alike, so filters match."""

    def get_prep_value(self, value: Any) -> Any:
        text = super().get_prep_value(value)
        return text and _sealed(text)

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        return value and _opened(value)


def as_stored(column: str) -> Cast:
    return Cast(column, models.TextField())


def resealed_address(stored: str) -> str:
    """Under the first key. What is so already comes back unchanged."""
    return _sealed(_opened(stored))


def seal_rows(model: type[models.Model], column: str) -> None:
    """For a migration that has just made this column an `AddressField`."""
    rows = model._base_manager.filter(**{f"{column}__contains": "?"})
    for key, text in list(rows.values_list("pk", as_stored(column))):
        rows.filter(pk=key).update(**{column: text})


def _sealed(text: str) -> str:
    start, mark, query = text.partition("?")
    if not query:
        return text
    sealed = _cipher(settings.SECRET_KEY).encrypt(query.encode(), None)
    return start + mark + urlsafe_b64encode(sealed).decode()


def _opened(stored: str) -> str:
    start, mark, sealed = stored.partition("?")
    if not sealed:
        return stored
    for key in secret_keys():
        with suppress(InvalidTag, ValueError):
            return start + mark + _cipher(key).decrypt(urlsafe_b64decode(sealed), None).decode()
    raise WrongKey


def _cipher(key: str) -> AESSIV:
    return AESSIV(salted_hmac("addresses", "", key, algorithm="sha256").digest())
