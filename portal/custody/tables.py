"""A table's rows as lines of JSON that mean the same to SQLite and to PostgreSQL."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.apps.registry import Apps
from django.db import connection
from django.db.models import BinaryField, Field, JSONField, Model
from django.utils.duration import duration_string

from portal.accounts.sealed_addresses import AddressField, as_stored
from portal.sandbox.plain import storable

# These would sign in somebody who has since signed out, and show processes that are long gone.
LEFT_OUT = {"django_session", "supervision_presence"}
ROWS_AT_ONCE, FILES_AT_ONCE = 200, 5
# As text, JSON keeps its numbers exact and `null` apart from NULL, and a query stays sealed.
AS_STORED = (JSONField, AddressField)
UNFIT_FOR_JSONB = re.compile(r"\\u(0000|d[89a-f])")


def tables_of(apps: Apps) -> dict[str, type[Model]]:
    models = (each for each in apps.get_models(include_auto_created=True) if not each._meta.proxy)
    return {each._meta.db_table: each for each in models if each._meta.db_table not in LEFT_OUT}


def columns_of(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {each.column: each for each in model._meta.local_fields if each.column}


def lines_of(model: type[Model]) -> Iterator[str]:
    fields = columns_of(model).values()
    read = [as_stored(e.name) if isinstance(e, AS_STORED) else e.attname for e in fields]
    has_files = any(isinstance(each, BinaryField) for each in fields)
    rows = model._base_manager.order_by(model._meta.pk.attname).values_list(*read)
    for row in rows.iterator(FILES_AT_ONCE if has_files else ROWS_AT_ONCE):
        yield json.dumps(row, default=as_text, separators=(",", ":"))


def as_text(value: object) -> str:
    """Django's own encoder would drop microseconds."""
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return duration_string(value) if isinstance(value, timedelta) else str(value)


def insert(model: type[Model], columns: list[str], lines: list[bytes]) -> None:
    """In plain SQL, so that no default, time stamp or signal changes a row."""
    quote, known = connection.ops.quote_name, columns_of(model)
    fields = [known[each] for each in columns]
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    rows = [[_stored(*each) for each in zip(fields, json.loads(e), strict=True)] for e in lines]
    with connection.cursor() as cursor:
        statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})"
        cursor.executemany(statement, rows)


def _stored(field: "Field[Any, Any]", value: Any) -> Any:
    """SQLite may hold a NUL, which PostgreSQL refuses."""
    if value is None:
        return None
    is_strict = connection.vendor == "postgresql"
    if isinstance(field, JSONField):
        is_unfit = is_strict and UNFIT_FOR_JSONB.search(value)
        return json.dumps(storable(json.loads(value))) if is_unfit else value
    if is_strict and isinstance(value, str):
        value = storable(value)
    if isinstance(field, AddressField):
        return value
    return field.get_db_prep_save(field.to_python(value), connection)
