"""`audition restore`: fills a data folder or a PostgreSQL database from a backup."""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from portal.cli.operating.custody import KEY, has_key, refusing, summary
from portal.cli.operating.local import add_data_option, data_folder, load_settings
from portal.cli.output import say
from portal.cli.status import Status
from portal.custody.archive import Backup, Refused
from portal.storage import keyfile

EXAMPLES = {
    "Restore into a new data folder": "audition backup - | audition restore - --data copy",
    "See whether a backup is whole": "audition backup - | audition restore - --check",
}


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="what `audition backup` wrote, or - for standard input")
    add("--check", action="store_true", help="only say whether the file is whole")
    add("--replace", action="store_true", help="put it in place of the data that is there")
    add_data_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    with refusing(f"{arguments.file} was not restored."), _opened(arguments.file) as file:
        backup = Backup(file)
        if arguments.check:
            made_by = f"Audition {backup.manifest.version}"
            say([f"The backup is whole: {summary(backup.manifest)}, from {made_by}."])
            return Status.PASSED
        with data_folder(arguments.data) as data, _key(data, backup.manifest.secret_keys):
            load_settings(data)
            from portal.custody.restore import restore  # needs the settings

            restore(backup, arguments.replace)
    place = "the database at DATABASE_URL" if os.environ.get("DATABASE_URL") else data
    say([f"Restored {summary(backup.manifest)} into {place}."])
    return Status.PASSED


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() if name == "-" else Path(name).open("rb") as file:
        if name == "-":
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield file


@contextmanager
def _key(data: Path, keys: list[str]) -> Iterator[None]:
    """A portal that has a key keeps it. A new folder gets the backup's, before any data."""
    if os.environ.get("DATABASE_URL") and not os.environ.get(KEY):
        raise Refused(f"Set {KEY} to the key that the portal will have, old or new.")
    if has_key(data):
        yield
        return
    if not keys:
        raise Refused(f"It was made without the secret key. Set {KEY} to that key.")
    keyfile.keep_keys(data, keys[:1])
    try:
        yield
    except Exception:
        (data / keyfile.NAME).unlink()
        raise
