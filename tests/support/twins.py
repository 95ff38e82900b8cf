"""Gives every row of the database twins, so that each list grows whatever it lists."""

from contextlib import suppress
from copy import copy
from datetime import datetime, timedelta
from graphlib import TopologicalSorter
from itertools import count
from uuid import uuid4

from django.apps import apps
from django.db import IntegrityError, transaction

from portal.accounts.models import Organisation
from registry.specifications.models import File

OURS = ("portal.", "registry.", "certification.")
# What the rules keep apart, where no constraint does.
ALSO_UNIQUE = {
    "runs.Finding": ("run", "number"),
    "processes.Result": ("job", "number"),
    "selections.Search": ("application", "name"),
}
# Like a file, such a row's twin belongs to its parent's twin, which cannot be without one.
FOLLOWING = {"processes.ProcessVersion": "process", "reviews.Attempt": "review"}
_serial = count(1)


def multiply(times=1, without=()):
    """A twin has its row's parents, unless a constraint forbids it: then it has their twins."""
    ours = [
        model
        for app in apps.get_app_configs()
        if app.name.startswith(OURS) and app.label not in without
        for model in app.get_models(include_auto_created=True)
    ]
    parents = {
        model: {e.related_model for e in _distinguishing(model) if e.related_model in ours}
        for model in ours
    }
    rows = {
        model: list(model._base_manager.order_by("pk"))
        for model in TopologicalSorter(parents).static_order()
    }
    for _ in range(times):
        twins, serial = {}, next(_serial)
        for model, originals in rows.items():
            for row in originals:
                for is_strict in (False, True):
                    with suppress(IntegrityError, KeyError), transaction.atomic():
                        twins[model, row.pk] = _insert(_twin(row, twins, serial, is_strict))
                        break


def _twin(row, twins, serial, is_strict):
    twin = copy(row)
    for field in _distinguishing(type(row), is_strict):
        if (value := getattr(row, field.attname)) is None:
            continue
        if field.is_relation:
            value = twins[field.related_model, value]
        elif field.get_internal_type() == "UUIDField":
            value = uuid4()
        elif isinstance(value, str):
            value = f"{serial}.{value}"[: field.max_length]
        else:
            value -= timedelta(days=serial) if isinstance(value, datetime) else -100 * serial
        setattr(twin, field.attname, value)
    return twin


def _distinguishing(model, is_strict=True):
    """One field for each constraint. One that is conditional may well not apply to the row."""
    meta = model._meta
    found = {each for each in meta.local_concrete_fields if each.unique} - {meta.auto_field}
    if issubclass(model, File):
        found |= {each for each in meta.fields if each.is_relation}
    if meta.label in FOLLOWING:
        found.add(meta.get_field(FOLLOWING[meta.label]))
    groups = [(each, None) for each in (*meta.unique_together, ALSO_UNIQUE.get(meta.label, ()))]
    groups += [(each.fields, each.condition) for each in meta.constraints]
    for names, condition in groups:
        fields = list(map(meta.get_field, names))
        plain = [e for e in fields if not (e.is_relation or e.choices or e.has_default())]
        related = [each for each in fields if each.related_model not in (None, Organisation)]
        found.update((plain or (related if is_strict or not condition else []))[-1:])
    return found


def _insert(row):
    """As it is: `save` would send signals, and `bulk_create` refuses a derived model."""
    meta = row._meta
    fields = [each for each in meta.local_concrete_fields if each is not meta.auto_field]
    [[key]] = type(row)._base_manager._insert([row], fields, [meta.pk], raw=True)
    return key if meta.auto_field else row.pk
