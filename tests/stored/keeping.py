"""Makes a stored portal, and opens one."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from django.conf import settings

from portal.custody.archive import Backup
from portal.custody.backup import back_up
from portal.custody.restore import restore
from portal.runtime import preparing
from tests.stored.filling import fill

NEVER_USED = {
    *("auth_group", "auth_group_permissions"),
    "account_emailconfirmation",  # its links are signed, and not stored
}


def start(*ports):
    preparing.migrate()
    fill(*ports)


def store(path):
    tables = back_up(content := BytesIO(), with_keys=False).tables
    empty = {name for name, each in tables.items() if not each.rows} - NEVER_USED
    assert not empty, f"Have tests/stored/filling.py give rows to {sorted(empty)}."
    with ZipFile(content) as archive:
        text = b"".join(map(archive.read, archive.namelist()))
    for folder in (Path(__file__).parents[2], settings.DATA_DIR):
        assert bytes(folder) not in text, f"The data names {folder}."
    path.write_bytes(content.getvalue())


def reopen(path):
    with path.open("rb") as file:
        restore(Backup(file))
