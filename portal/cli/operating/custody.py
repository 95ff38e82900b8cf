"""What the commands that work on a portal's whole database share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from portal.cli.status import UsageError
from portal.custody.archive import Manifest, Refused
from portal.storage import keyfile

KEY, FALLBACKS = "AUDITION_SECRET_KEY", "AUDITION_SECRET_KEY_FALLBACKS"


def need_portal(data: Path) -> None:
    """Loading the settings would make a key and a database where there are none."""
    if not os.environ.get("DATABASE_URL") and not (data / "audition.sqlite3").exists():
        raise UsageError(
            f"No portal keeps its data in {data}. Name its folder with --data, "
            "or set the variables that the portal has."
        )
    if not has_key(data):
        raise UsageError(f"{data} has no {keyfile.NAME}. Set {KEY} as the portal has it.")


def has_key(data: Path) -> bool:
    return bool(os.environ.get(KEY)) or (data / keyfile.NAME).exists()


def summary(manifest: Manifest) -> str:
    certificates = manifest.tables.get("certificates_certificate")
    return (
        f"{manifest.rows:,} rows (certificates: {certificates.rows if certificates else 0:,}) "
        f"as of {manifest.made_at}"
    )


@contextmanager
def refusing(outcome: str) -> Iterator[None]:
    from django.db import Error  # slow to import

    from portal.accounts.sealing import WrongKey

    try:
        yield
    except (Refused, WrongKey) as error:
        raise UsageError(f"{outcome} {error}") from error
    except Error as error:
        raise UsageError(f"{outcome} The database cannot be used: {error}") from error
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"{outcome} {error.strerror or error}.") from error
