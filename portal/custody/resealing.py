"""Seals every stored secret again under the first secret key, so that the others can be dropped."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.apps.registry import Apps
from django.db.models import F, QuerySet, Value

from portal.accounts.sealed_addresses import AddressField, as_stored, resealed_address
from portal.accounts.sealing import WrongKey, is_sealed, resealed, unseal

BATCH = 50
# allauth seals these entries of an authenticator's `data`.
SECOND_FACTORS, SECOND_FACTOR_SECRETS = "mfa.Authenticator", ("secret", "seed")


@dataclass
class Outcome:
    resealed: int = 0
    unreadable: Counter[str] = field(default_factory=Counter)  # by column: no key opens them


def check_keys(apps: Apps) -> None:
    """Raises `WrongKey` unless these are the keys of this database."""
    signing = apps.get_model("certificates.SigningKey").objects.filter(current=True)
    for sealed in signing.values_list("sealed_private", flat=True):
        unseal(sealed)


def rotate(apps: Apps) -> Outcome:
    if (outcome := reseal(apps)).resealed:
        text = f"Stored secrets were sealed under a new key: {outcome.resealed:,}."
        apps.get_model("accounts.AuditEntry").objects.create(action="secret.rotated", text=text)
    return outcome


def reseal(apps: Apps) -> Outcome:
    """Each value changes on its own, so the portal may go on, and this may stop anywhere."""
    check_keys(apps)
    total = 0
    # A process that read a row before its turn may write the old value back after it.
    while (outcome := _one_pass(apps)).resealed:
        total += outcome.resealed
    return Outcome(total, outcome.unreadable)


def _one_pass(apps: Apps) -> Outcome:
    outcome = Outcome()
    for rows, column, change in _columns(apps):
        for key, old in _values(rows):
            try:
                new = change(old)
            except WrongKey:
                outcome.unreadable[f"{rows.model._meta.db_table}.{column}"] += 1
                continue
            if new != old:
                # What a user has changed meanwhile is left for the next pass.
                written = Value(new) if isinstance(new, str) else new  # not to be sealed twice
                rows.filter(pk=key, stored=old).update(**{column: written})
                outcome.resealed += 1
    return outcome


def _columns(apps: Apps) -> Iterator[tuple[QuerySet[Any], str, Callable[[Any], Any]]]:
    """The rows have the column's value as `stored`."""
    for model in apps.get_models():
        for each in model._meta.local_fields:
            rows = model._base_manager.annotate(stored=as_stored(each.name))
            if is_sealed(each.name):
                yield rows.exclude(stored=""), each.name, resealed
            elif isinstance(each, AddressField):
                yield rows.filter(stored__contains="?"), each.name, resealed_address
    factors = apps.get_model(SECOND_FACTORS)._base_manager
    yield factors.annotate(stored=F("data")), "data", _resealed_factor


def _resealed_factor(data: dict[str, Any]) -> dict[str, Any]:
    return data | {name: resealed(data[name]) for name in SECOND_FACTOR_SECRETS if name in data}


def _values(rows: QuerySet[Any]) -> Iterator[tuple[Any, Any]]:
    rest = pairs = rows.order_by(rows.model._meta.pk.attname).values_list("pk", "stored")
    while batch := list(rest[:BATCH]):
        yield from batch
        rest = pairs.filter(pk__gt=batch[-1][0])
