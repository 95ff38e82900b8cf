"""The database: SQLite when embedded, and else PostgreSQL."""

from typing import Any

import dj_database_url

from portal.settings.environment import DATA_DIR, DATABASE_URL

# By default a peer that vanishes is waited for, with its locks held, for minutes or hours.
_POSTGRESQL = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
    # Compiling a query takes longer than any page may.
    "options": "-c idle_in_transaction_session_timeout=120s -c jit=off",
}
_SQLITE = {
    "init_command": "PRAGMA journal_mode=WAL",
    # A deferred transaction that starts to write fails at once instead of waiting its turn.
    "transaction_mode": "IMMEDIATE",
    "timeout": 20,
}


def database_at(url: str) -> dict[str, Any]:
    """The URL's own query has the last word."""
    given = dj_database_url.parse(url)
    return {**given, "OPTIONS": _POSTGRESQL | given.get("OPTIONS", {})}


DATABASES: dict[str, Any] = {
    "default": database_at(DATABASE_URL)
    if DATABASE_URL
    else {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "audition.sqlite3",
        "OPTIONS": _SQLITE,
    }
}
