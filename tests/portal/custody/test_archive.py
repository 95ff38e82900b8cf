"""The drills restore whole portals. Here are the files that must be refused."""

import json
from dataclasses import replace
from io import BytesIO

import pytest

from portal.cli.main import main
from portal.custody.archive import Backup, Manifest, Refused, Table, Writer
from portal.custody.restore import migrations_of

ROWS = [json.dumps([number, f"row {number**5}"]) for number in range(500)]
MANIFEST = Manifest("9.0", "then", [], {"things": Table(["id", "name"], len(ROWS))}, [])


def written(**changes):
    writer = Writer(file := BytesIO())
    with writer.zip:
        writer.add("things", ROWS)
        writer.finish(replace(MANIFEST, **changes))
    return file.getvalue()


def flipped(content):
    return content[:900] + bytes([content[900] ^ 1]) + content[901:]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (b"", "damaged, or no backup"),
        (written()[:-40], "damaged, or no backup"),
        (flipped(written()), "damaged, or no backup"),
        (written(tables={"things": Table([], 501)}), "has 500 rows, and not 501"),
        (written(format=2), "later version of Audition (9.0)"),
        (written(), "made without the secret key"),
    ],
    ids=["empty", "cut short", "one bit", "rows missing", "later format", "no key"],
)
def test_a_file_that_cannot_be_restored_leaves_no_data(
    tmp_path, capsys, monkeypatch, content, told
):
    monkeypatch.setattr("os.environ", {})
    monkeypatch.setattr("os.umask", lambda _: 0)
    (path := tmp_path / "portal.backup").write_bytes(content)

    assert main(["restore", str(path), "--data", str(tmp_path / "data")]) == 2

    assert told in capsys.readouterr().err
    assert {each.name for each in tmp_path.glob("data/*")} <= {"lock", "tmp"}


def test_a_backup_from_after_an_unknown_migration_is_refused():
    manifest = Backup(BytesIO(written(migrations=["runs.0999_later"]))).manifest
    with pytest.raises(Refused, match="later version"):
        migrations_of(manifest)


def test_a_backup_needs_a_portal(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("os.environ", {})
    assert main(["backup", str(tmp_path / "out"), "--data", str(tmp_path / "data")]) == 2
    assert "No portal keeps its data" in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
