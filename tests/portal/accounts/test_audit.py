import os
import subprocess
import sys

import psycopg
import pytest
from django.db import IntegrityError, connection, transaction

from portal.accounts import audit
from portal.accounts.models import AuditEntry

CHANGES = ["UPDATE accounts_auditentry SET text = 'x'", "DELETE FROM accounts_auditentry"]
REPLACE = "INSERT OR REPLACE INTO accounts_auditentry SELECT * FROM accounts_auditentry"


@pytest.mark.parametrize("statement", [*CHANGES, REPLACE])
def test_sqlite_refuses_to_change_an_entry(owner, statement):
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(statement)
    assert AuditEntry.objects.get().text == "Founded Acme."


def test_postgresql_refuses_to_change_an_entry(postgres_url):
    variables = {"DATABASE_URL": postgres_url, "AUDITION_SECRET_KEY": "x"}
    migrate = ["migrate", "accounts", "--skip-checks", "--settings", "portal.settings"]
    subprocess.run(
        [sys.executable, "-m", "django", *migrate], env=os.environ | variables, check=True
    )
    with psycopg.connect(postgres_url, autocommit=True) as database:
        database.execute(
            "INSERT INTO accounts_auditentry (at, actor, action, subject, text, is_copy) "
            "VALUES (now(), '', '', '', 'kept', false)"
        )
        for statement in [*CHANGES, "TRUNCATE accounts_auditentry"]:
            with pytest.raises(psycopg.IntegrityError, match="append-only"):
                database.execute(statement)
        assert database.execute("SELECT text FROM accounts_auditentry").fetchall() == [("kept",)]


def test_each_party_sees_an_entry_and_the_operator_sees_it_once(owner, outsider):
    audit.record(owner, "deal", owner, "Agreed.", [owner.organisation, outsider.organisation])
    logs = [audit.log_of(owner.organisation), audit.log_of(outsider.organisation)]
    assert [[each.text for each in log] for log in [*logs, audit.whole_log()]] == [
        ["Agreed.", "Founded Acme."],
        ["Agreed.", "Founded Rival."],
        ["Agreed.", "Founded Rival.", "Founded Acme."],
    ]
    assert [each.text for each in audit.search(audit.whole_log(), "founded RIVAL\0")] == [
        "Founded Rival."
    ]
