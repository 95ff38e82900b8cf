"""Writes the database as it is at one moment, while the portal goes on."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import IO

from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from portal.accounts.sealing import secret_keys
from portal.custody.archive import Manifest, Refused, Table, Writer
from portal.custody.resealing import check_keys
from portal.custody.tables import columns_of, lines_of, tables_of


def back_up(file: IO[bytes], with_keys: bool = True) -> Manifest:
    with _snapshot():
        migrations, apps = stored_schema()
        check_keys(apps)  # or the backup would look whole, and open nothing
        made_at = timezone.now().isoformat(timespec="seconds")
        keys = secret_keys() if with_keys else []
        manifest, writer = (
            Manifest(version("audition"), made_at, migrations, {}, keys),
            Writer(file),
        )
        with writer.zip:
            for name, model in tables_of(apps).items():
                rows = writer.add(name, lines_of(model))
                manifest.tables[name] = Table(list(columns_of(model)), rows)
            writer.finish(manifest)
    return manifest


def stored_schema() -> tuple[list[str], Apps]:
    """The database's own migrations and models, which may be older than this program's."""
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise Refused("The database is empty. Check DATABASE_URL, or --data.")
    if set(applied) - loader.graph.nodes.keys():
        raise Refused("A later version of Audition has used this database. Use that version.")
    return [".".join(each) for each in applied], loader.project_state(applied).apps


@contextmanager
def _snapshot() -> Iterator[None]:
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]  # locks nobody out
    with transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            allow_long_work()
        yield


def allow_long_work() -> None:
    """Until PostgreSQL's transaction ends."""
    for limit in ("statement_timeout", "idle_in_transaction_session_timeout"):
        connection.cursor().execute(f"SET LOCAL {limit} = 0")
