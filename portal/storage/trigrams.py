"""Indexes with which PostgreSQL finds a word anywhere in a text. SQLite reads every row."""

from typing import Any

from django.db import migrations


def trigram_index(name: str, table: str, *expressions: str) -> migrations.RunPython:
    columns = ", ".join(f"({each}) gin_trgm_ops" for each in expressions)

    def create(_: Any, editor: Any) -> None:
        if editor.connection.vendor == "postgresql":
            editor.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            editor.execute(f"CREATE INDEX {name} ON {table} USING gin ({columns})")

    def drop(_: Any, editor: Any) -> None:
        editor.execute(f"DROP INDEX IF EXISTS {name}")

    return migrations.RunPython(create, drop)
