"""Fills a database from a backup, wholly or not at all.

The tables are first made as they were when the backup was taken. Once the rows are in, the later
migrations run, as in any upgrade. So a backup needs no conversion of its own.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.apps import apps as present_apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from certification.supervision.models import Presence
from portal.accounts.models import User
from portal.custody.archive import NEWER, Backup, Manifest, Refused
from portal.custody.backup import allow_long_work
from portal.custody.resealing import reseal
from portal.custody.tables import LEFT_OUT, columns_of, insert, tables_of
from portal.storage.drafts import drafted
from portal.storage.migrating import apply_all
from registry.descriptions.wording import series

OCCUPIED = "{} holds a portal's data already. Choose an empty one, or add --replace."
BAD_ROWS = (DataError, IntegrityError, ValidationError, ValueError, TypeError)


def restore(backup: Backup, replace: bool = False) -> None:
    """Secrets end up sealed under this portal's key, whichever of its keys sealed them."""
    migrations = migrations_of(backup.manifest)
    settings.SECRET_KEY_FALLBACKS = [*settings.SECRET_KEY_FALLBACKS, *backup.manifest.secret_keys]
    if connection.vendor == "sqlite":
        with _new_file(replace):
            apps = _make_tables(migrations)
            with transaction.atomic():
                _fill(apps, backup)
            apply_all()
    else:
        with transaction.atomic():
            allow_long_work()
            _drop_tables(replace)
            apps = _make_tables(migrations)
            connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")  # a migration undoes that
            _fill(apps, backup)
        apply_all()


def migrations_of(manifest: Manifest) -> list[Migration]:
    """In the order in which they are run."""
    graph = MigrationLoader(None).graph
    planned = (key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf))
    known = {".".join(key): graph.nodes[key] for key in planned}
    if set(manifest.migrations) - known.keys():
        raise Refused(NEWER.format(manifest.version))
    return [each for name, each in known.items() if each and name in manifest.migrations]


def _make_tables(migrations: list[Migration]) -> Apps:
    return MigrationExecutor(connection).migrate([], [(each, False) for each in migrations]).apps


def _fill(apps: Apps, backup: Backup) -> None:
    models, tables = tables_of(apps), backup.manifest.tables
    expected = {name: set(columns_of(model)) for name, model in models.items()}
    if expected != {
        name: set(table.columns) for name, table in tables.items() if name not in LEFT_OUT
    }:
        raise Refused("It is damaged: its tables are not those of its version. Use another copy.")
    for name, model in models.items():
        with _refusing(f"The table {name} cannot take its rows"):
            if model._base_manager.exists():  # a migration's, which the backup has too
                connection.cursor().execute(f"DELETE FROM {connection.ops.quote_name(name)}")
            for lines in backup.batches(name):
                insert(model, tables[name].columns, lines)
    with _refusing("A row refers to one that is missing"):
        connection.check_constraints()
    for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
        connection.cursor().execute(statement)
    reseal(apps)


@contextmanager
def _refusing(cause: str) -> Iterator[None]:
    try:
        yield
    except BAD_ROWS as error:
        raise Refused(f"{cause}: {error}") from error


@contextmanager
def _new_file(replace: bool) -> Iterator[None]:
    """The old file is never opened, since its damage may be the reason for the restore."""
    path = Path(connection.settings_dict["NAME"])
    if path.exists() and not replace:
        raise Refused(OCCUPIED.format(f"The folder {settings.DATA_DIR}"))
    with drafted(path, _take_the_place) as draft:
        connection.close()
        connection.settings_dict["NAME"] = draft
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = path


def _take_the_place(draft: Path, path: Path) -> None:
    """The old file stays beside it, with its log, which would corrupt the new one."""
    aside = f"{path}.replaced-{timezone.now():%Y%m%dT%H%M%S}"
    with suppress(FileNotFoundError):
        Path(aside).hardlink_to(path)
    for suffix in ("-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    draft.replace(path)


def _drop_tables(replace: bool) -> None:
    """Only the portal's own, with their triggers' functions. Without a user they hold nothing."""
    found = connection.introspection.table_names()
    is_ours = User._meta.db_table in found
    if not is_ours and "django_migrations" in found:
        raise Refused("The database holds another program's tables. Choose an empty one.")
    if not is_ours:
        return
    if User.objects.exists() and not replace:
        raise Refused(OCCUPIED.format(f"The database {connection.settings_dict['NAME']}"))
    if Presence._meta.db_table in found:
        heard = Presence.objects.only("seen_at")
        if running := [each.name for each in heard if not each.is_silent]:
            raise Refused(f"The portal is running, as {series(running)}. Stop it first.")
    prefixes = tuple(f"{each.label}_" for each in present_apps.get_app_configs())
    ours = [each for each in found if each.startswith(("django_", *prefixes))]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT DISTINCT tgfoid::regprocedure::text FROM pg_trigger "
            "WHERE NOT tgisinternal AND tgrelid::regclass::text = ANY(%s)",
            [ours],
        )
        functions = [name for (name,) in cursor.fetchall()]
        cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, ours))}")
        for name in functions:
            cursor.execute(f"DROP FUNCTION {name}")
