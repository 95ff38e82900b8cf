"""Brings the database up to date."""

from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState


class _Growing(ProjectState):
    """Builds a new model beside the others, as Django does when it starts.

    Its base builds every related model again for each new one, and nearly all of ours are related.
    """

    def reload_model(self, app_label: str, model_name: str, delay: bool = False) -> None:
        if model_name in self.apps.all_models[app_label]:
            super().reload_model(app_label, model_name, delay)
        else:
            self.apps.render_multiple([self.models[app_label, model_name]])


def apply_all() -> None:
    """As one transaction. Django records a migration only after committing it, and one that was
    killed between the two would fail at every later start, since its tables already exist.
    """
    with connection.constraint_checks_disabled(), transaction.atomic():
        if connection.vendor == "postgresql":
            # A table cannot be altered while checks of its rows are pending.
            connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
        try:
            _migrate()
        except transaction.TransactionManagementError as error:
            # On SQLite, Django's tidying up fails in turn, and hides the cause.
            raise error.__context__ or error from None


def _migrate() -> None:
    """What `manage.py migrate` does, in half the time."""
    executor = MigrationExecutor(connection)
    executor.loader.check_consistent_history(connection)
    applied = executor.migrate([])  # applies nothing, and gives the present state
    state = _Growing(applied.models, applied.real_apps)
    executor.migrate(executor.loader.graph.leaf_nodes(), state=state)
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
