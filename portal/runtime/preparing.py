"""What must hold of the database before a process starts its work."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep

from django.conf import settings
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from certification.certificates.signing import signing_key
from portal.accounts.sealing import WrongKey
from portal.cli.status import UsageError
from portal.storage.migrating import apply_all
from registry.services.proxies import proxy_key

MIGRATION_LOCK = 0x41554449
WAIT_SECONDS = 60

logger = logging.getLogger(__name__)


def migrate() -> int:
    """Gives the number of migrations that it applied."""
    with _database():
        if connection.vendor == "postgresql":
            # Processes that start together take turns. Closing the connection unlocks.
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        if count := _pending():
            apply_all()
        _read_keys()
    return count


def await_migrations() -> None:
    """A worker may well be started in the same moment as the process that migrates."""
    deadline = monotonic() + WAIT_SECONDS
    with _database():
        while _pending():
            if monotonic() > deadline:
                raise UsageError("The database is not up to date. Run `audition migrate` first.")
            logger.warning("Waiting for `audition migrate` or a web server to migrate.")
            sleep(3)
        _read_keys()


def _read_keys() -> None:
    signing_key()
    proxy_key()


def _pending() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _database() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        remedy = f". Check that {settings.DATA_DIR} has room, and can be written."
        cause = f"{error}{remedy if connection.vendor == 'sqlite' else ''}"
        raise UsageError(f"The database cannot be used: {cause}") from error
    except WrongKey as error:
        raise UsageError(str(error)) from error
    finally:
        connection.close()
