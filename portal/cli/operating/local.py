"""For commands that act with the portal's own settings, and not through its API."""

import argparse
import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from portal.cli.status import UsageError
from portal.runtime.heap import move_in


def add_data_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("AUDITION_DATA") or "audition-data",
        metavar="DIR",
        help="the portal's data folder; default: $AUDITION_DATA, or ./audition-data",
    )


def load_settings(data: Path) -> None:
    """After this, modules that need Django may be imported."""
    move_in()
    import django  # `audition health` does without
    from django.core.exceptions import ImproperlyConfigured

    os.environ.update(DJANGO_SETTINGS_MODULE="portal.settings", AUDITION_DATA=str(data))
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise UsageError(str(error)) from error


def load_safe_settings(data: Path) -> None:
    load_settings(data)
    from portal.runtime.safety import dangers  # loads Django

    if found := list(dangers()):
        raise UsageError("\n".join(["The portal does not start with these settings.", *found]))


def need_production(command: str) -> None:
    if not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
        raise UsageError(
            f"`audition {command}` needs DATABASE_URL and REDIS_URL, as the web server has them. "
            "Without Redis, `audition serve` does this work itself."
        )


@contextmanager
def data_folder(path: Path) -> Iterator[Path]:
    """An embedded portal holds its folder alone; processes on PostgreSQL may share one."""
    path = path.resolve()
    os.umask(0o077)
    try:
        (path / "tmp").mkdir(parents=True, exist_ok=True)
        lock = (path / "lock").open("w")
    except OSError as error:
        raise UsageError(
            f"The data folder {path} cannot be used: {error.strerror}. Choose another with --data."
        ) from error
    with lock:
        mode = fcntl.LOCK_SH if os.environ.get("DATABASE_URL") else fcntl.LOCK_EX
        try:
            fcntl.flock(lock, mode | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UsageError(
                f"The data folder {path} is in use by another portal. "
                "Stop that one, or choose another folder with --data."
            ) from error
        yield path
