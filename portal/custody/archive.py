"""The backup file: a zip of a manifest and, for each table, one line of JSON a row.

Needs no Django, since a restore learns the secret key from the file.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

FORMAT = 1
MANIFEST = "audition-backup.json"
BATCH_BYTES = 1_000_000
DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, ValueError, TypeError)
NEWER = "It was made by a later version of Audition ({}). Restore it with that one or a later."


class Refused(Exception):
    """The message says why nothing was done."""


@dataclass
class Table:
    columns: list[str]
    rows: int


@dataclass
class Manifest:
    version: str  # of Audition
    made_at: str
    migrations: list[str]  # that the database had been through, as `app.name`
    tables: dict[str, Table]
    secret_keys: list[str]
    format: int = FORMAT

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.tables.values())


class Writer:
    """The file need not be able to seek."""

    def __init__(self, file: IO[bytes]) -> None:
        self.zip = ZipFile(file, "w", ZIP_DEFLATED)

    def add(self, table: str, lines: Iterable[str]) -> int:
        count = 0
        with self.zip.open(_member(table), "w", force_zip64=True) as member:
            for line in lines:
                member.write(f"{line}\n".encode())
                count += 1
        return count

    def finish(self, manifest: Manifest) -> None:
        """Without this, the file is no backup."""
        self.zip.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))


class Backup:
    """Reads the whole file once, so that damage is found before anything is changed."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = ZipFile(file)
            self.manifest = _manifest(self._zip.read(MANIFEST))
            for name, table in self.manifest.tables.items():
                if (found := sum(map(len, self.batches(name)))) != table.rows:
                    raise ValueError(f"{name} has {found:,} rows, and not {table.rows:,}")
        except DAMAGE as error:
            cause = str(error.args[0] if isinstance(error, KeyError) else error)
            raise Refused(
                f"It is damaged, or no backup of Audition: {cause or 'it ends too soon'}. "
                "Use another copy."
            ) from error

    def batches(self, table: str) -> Iterator[list[bytes]]:
        with self._zip.open(_member(table)) as member:
            while lines := member.readlines(BATCH_BYTES):
                yield lines


def _manifest(text: bytes) -> Manifest:
    told = json.loads(text)
    if told["format"] > FORMAT:
        raise Refused(NEWER.format(told["version"]))
    tables = {name: Table(**each) for name, each in dict(told["tables"]).items()}
    return Manifest(**told | {"tables": tables})


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"
