"""`audition backup`: a portal's database and secret key, in one file."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from portal.cli.operating.custody import need_portal, refusing, summary
from portal.cli.operating.local import add_data_option, load_settings
from portal.cli.output import remark
from portal.cli.status import Status, UsageError
from portal.storage.drafts import drafted

EXAMPLES = {
    "Back up a portal, whether or not it is running": "audition backup portal.backup",
    "Leave out the key, which you keep elsewhere": "audition backup --without-key data.backup",
}
HOLDS_KEY = "It holds the secret key, and so every credential. Guard it as you guard the key."
LACKS_KEY = "It cannot be restored without the portal's present secret key."


def describe(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a file that does not exist yet, or - for standard output")
    add("--without-key", action="store_true", help="leave out the secret key")
    add_data_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    need_portal(arguments.data)
    load_settings(arguments.data)
    from portal.custody.backup import back_up  # needs the settings

    with refusing(f"No backup was written to {arguments.file}."), _opened(arguments.file) as file:
        manifest = back_up(file, not arguments.without_key)
    remark([f"Backed up {summary(manifest)}.", LACKS_KEY if arguments.without_key else HOLDS_KEY])
    return Status.PASSED


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    if name == "-":
        if sys.stdout.isatty():
            raise UsageError("A backup is no text. Send it to a file or to another program.")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif os.path.lexists(name):
        raise UsageError(f"{name} exists, and a backup never replaces a file. Name another.")
    else:
        with drafted(Path(name), os.replace) as draft, draft.open("wb") as file:
            yield file
