"""Brings the database up to date."""

from django.core.management import call_command
from django.db import connection, transaction


def apply_all() -> None:
    """As one transaction. Django records a migration only after committing it, and one that was
    killed between the two would fail at every later start, since its tables already exist.
    """
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            # A table cannot be altered while checks of its rows are pending.
            connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
        try:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        except transaction.TransactionManagementError as error:
            # On SQLite, Django's tidying up fails in turn, and hides the cause.
            raise error.__context__ or error from None
