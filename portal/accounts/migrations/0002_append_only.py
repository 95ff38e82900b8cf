"""Written by hand: the database itself refuses to change or remove an entry of the audit log.

SQLite drops a table's triggers when a migration rebuilds it, so such a one must add them again.
"""

from typing import Any

from django.db import migrations

TABLE = "accounts_auditentry"
REFUSAL = "The audit log is append-only."
ABORT = f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
TRIGGERS = {
    "sqlite": [
        f"CREATE TRIGGER audit_no_update BEFORE UPDATE ON {TABLE} {ABORT}",
        f"CREATE TRIGGER audit_no_delete BEFORE DELETE ON {TABLE} {ABORT}",
        # INSERT OR REPLACE fires neither of the above.
        f"CREATE TRIGGER audit_no_replace BEFORE INSERT ON {TABLE} "
        f"WHEN EXISTS (SELECT 1 FROM {TABLE} WHERE id = NEW.id) {ABORT}",
    ],
    "postgresql": [
        "CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$",
        f"CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {TABLE} "
        "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
    ],
}


def add_triggers(apps: Any, editor: Any) -> None:
    for statement in TRIGGERS[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(add_triggers)]
