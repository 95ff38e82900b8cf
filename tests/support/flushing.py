"""Lets Django empty the database after a test that commits, the append-only audit log too."""

from importlib import import_module
from unittest.mock import patch

import pytest
from django.db.backends.sqlite3.base import DatabaseWrapper


@pytest.fixture(scope="session", autouse=True)
def _flush_the_audit_log():
    triggers = import_module("portal.accounts.migrations.0002_append_only").TRIGGERS["sqlite"]
    [guard] = (each for each in triggers if "audit_no_delete" in each)
    execute = DatabaseWrapper.ops_class.execute_sql_flush

    def unguarded(operations, statements):
        execute(operations, ["DROP TRIGGER audit_no_delete", *statements, guard])

    with patch.object(DatabaseWrapper.ops_class, "execute_sql_flush", unguarded):
        yield
