"""`audition rotate-secret`: seals every credential under a new secret key."""

import argparse
import os
from pathlib import Path

from portal.cli.operating.custody import FALLBACKS, KEY, need_portal, refusing
from portal.cli.operating.local import add_data_option, data_folder, load_settings
from portal.cli.output import say, warn
from portal.cli.status import Status, UsageError
from portal.storage import keyfile

EXAMPLES = {"Give a stopped portal's data folder a new secret key": "audition rotate-secret"}
STEPS = (
    f"Give every process a new key in {KEY} and the old one in {FALLBACKS}. "
    "Then run this again with both variables."
)


def describe(parser: argparse.ArgumentParser) -> None:
    add_data_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    need_portal(arguments.data)
    with refusing("The rotation is not finished."):
        if any(map(os.environ.get, (KEY, "DATABASE_URL", "REDIS_URL"))):
            _follow_variables(arguments.data)
        else:
            _renew_file(arguments.data)
    return Status.PASSED


def _follow_variables(data: Path) -> None:
    if not (os.environ.get(KEY) and os.environ.get(FALLBACKS)):
        raise UsageError(f"This portal's key is not the data folder's alone. {STEPS}")
    _reseal(data)
    say([f"Once every process seals under the new key, {FALLBACKS} can go."])


def _renew_file(data: Path) -> None:
    """The file holds both keys meanwhile, so whenever this is killed the portal still opens all."""
    with data_folder(data):
        keys = [keyfile.new_key(), *keyfile.secret_keys(data)]
        keyfile.keep_keys(data, keys)
        _reseal(data)
        keyfile.keep_keys(data, keys[:1])
    say([f"{data / keyfile.NAME} holds a new key. The old one is gone."])


def _reseal(data: Path) -> None:
    load_settings(data)
    from portal.custody.backup import stored_schema  # need the settings
    from portal.custody.resealing import rotate

    outcome = rotate(stored_schema()[1])
    warn(f"None of the keys opens {n:,} in {column}." for column, n in outcome.unreadable.items())
    say([f"Secrets that were sealed anew: {outcome.resealed:,}."])
