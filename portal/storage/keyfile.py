"""The secret key that a data folder keeps. During a rotation, the earlier ones follow it."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from portal.storage.drafts import drafted

NAME = "secret.key"


def new_key() -> str:
    return secrets.token_urlsafe(48)


def secret_keys(folder: Path) -> list[str]:
    """Made on first use. Processes that start together all get the same, whole key."""
    path = folder / NAME
    if not path.exists():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Unlike a rename, a link never replaces a rival's key.
        with suppress(FileExistsError), drafted(path, os.link) as draft:
            draft.write_text(new_key())
    return path.read_text().strip().split("\n")


def keep_keys(folder: Path, keys: list[str]) -> None:
    with drafted(folder / NAME, os.replace) as draft:
        draft.write_text("\n".join(keys))
