"""Copies a real row many times in SQL, so that columns which are added later are filled too."""

import time
from contextlib import contextmanager

from django.db import connection

INDEXES = """
    SELECT indexrelid::regclass::text, pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = %s::regclass AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
"""


def key(kind, number="n"):
    """The id of the row of that kind and number."""
    return f"md5('{kind}' || ({number}))::uuid"


def either(condition, then, otherwise):
    return f"(CASE WHEN {condition} THEN {then} ELSE {otherwise} END)"


def one_of(words, number="n"):
    listed = ", ".join(f"'{each}'" for each in words)
    return f"(ARRAY[{listed}])[1 + ({number}) % {len(words)}]"


def ago(number, unit):
    return f"now() - ({number}) * interval '{unit}'"


def id_of(row):
    return f"'{row.pk}'::uuid"


def copies(row, count, where="true", **changes):
    """`changes` are SQL for columns, in which `n` numbers the copies from 0."""
    meta, began = row._meta, time.monotonic()
    if not meta.auto_field and not meta.pk.is_relation:
        changes.setdefault(meta.pk.column, "gen_random_uuid()")
    own = {e.column: f'"{e.column}"' for e in meta.concrete_fields if e is not meta.auto_field}
    columns = own | changes
    names = ", ".join(f'"{name}"' for name in columns)
    with connection.cursor() as cursor, _without_indexes(cursor, meta.db_table, count):
        cursor.execute(
            f"INSERT INTO {meta.db_table} ({names}) SELECT {', '.join(columns.values())} "
            f"FROM (SELECT generate_series(0, {count - 1}::bigint) AS n) AS numbers, "
            f"(SELECT * FROM {meta.db_table} WHERE {meta.pk.column} = '{row.pk}') AS model "
            f"WHERE {where}"
        )
        made = cursor.rowcount
    print(f"{made:>12,} rows of {meta.label} in {time.monotonic() - began:.0f} s", flush=True)


@contextmanager
def _without_indexes(cursor, table, count):
    """Building an index afterwards is several times faster than keeping it up."""
    cursor.execute(INDEXES, [table])
    indexes = cursor.fetchall() if count >= 500_000 else []
    for name, _ in indexes:
        cursor.execute(f"DROP INDEX {name}")
    yield
    for _, definition in indexes:
        cursor.execute(definition)
