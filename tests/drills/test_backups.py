"""Backup, restore, the move to PostgreSQL and rotation, by the commands of the manual."""

import os
import sqlite3
import subprocess
from contextlib import closing
from zipfile import ZipFile

import pytest

from portal.demo.examples.host import ExampleHost
from portal.storage import keyfile
from tests.docs.pages import example
from tests.drills.roles import production
from tests.stored.facts import FOLDER, KEY
from tests.stored.inside import inside
from tests.support.portals import ALLOW_LOOPBACK, AUDITION, SECRET_KEY, Portal, inherited
from tests.support.processes import running, wait_until

pytestmark = pytest.mark.timeout(1800)

STORED = max(FOLDER.glob("*.backup"))


def sh(folder, script, status=0, **variables):
    """Gives all that it printed."""
    path = {"PATH": f"{AUDITION.parent}{os.pathsep}{os.environ['PATH']}"}
    options = {"cwd": folder, "env": inherited() | path | variables, "text": True}
    done = subprocess.run(["sh", "-ec", script], capture_output=True, **options)
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def resumes(portal, call):
    """Each certificate verifies by its address, and each schedule gets a new check that passes."""
    certificates = portal.results("certificates/")
    assert len(certificates) == 2
    for each in certificates:
        sh(portal.folder, f"audition verify {portal.url}/certificates/{each['id']}/")
    since = call("meddling.skip_to_the_retests")
    wait_until(lambda: call("meddling.checked_since", since) == 3, 400, "every schedule")


def test_a_backup_of_a_running_portal_verifies_and_resumes(tmp_path, postgres_url, redis_url):
    first, second = (Portal(tmp_path, *ALLOW_LOOPBACK) for _ in range(2))
    first.data, second.data = tmp_path / "audition-data", tmp_path / "restored"
    with ExampleHost() as host, ExampleHost() as other:
        with inside(first.data) as call:
            call("keeping.start", host.port, other.port)
        with first.started():
            assert "The backup is whole" in sh(tmp_path, example("backup.sh"))
            assert "in use" in sh(tmp_path, "audition restore portal.backup --replace", 2)
        assert (tmp_path / "portal.backup").stat().st_mode & 0o077 == 0

        sh(tmp_path, example("restore.sh"))
        assert keyfile.secret_keys(second.data) == keyfile.secret_keys(first.data)
        with second.started(), inside(second.data) as call:
            resumes(second, call)

        sh(tmp_path, example("move.sh"), POSTGRES=postgres_url, KEY=SECRET_KEY)
        moved = {"DATABASE_URL": postgres_url, "AUDITION_SECRET_KEY": SECRET_KEY}
        with (
            production(tmp_path, postgres_url, redis_url) as roles,
            inside(tmp_path, **moved) as call,
        ):
            roles.start(roles.web, roles.role("worker"), roles.role("beat"))
            resumes(roles.portal, call)
            refusal = sh(tmp_path, "audition restore moving.backup --replace", 2, **moved)
            assert "The portal is running" in refusal
    assert "Traceback" not in first.log.read_text() + roles.logs()


@pytest.fixture
def stored(tmp_path):
    """The stored portal, in the usual folder and with its key there."""
    (data := tmp_path / "audition-data").mkdir()
    keyfile.keep_keys(data, [KEY])
    sh(tmp_path, f"audition restore {STORED}")
    return data


def test_every_value_comes_through_postgresql_as_it_was(tmp_path, stored, postgres_url):
    with inside(stored) as call:
        call("meddling.add_awkward_values")
        before = call("content.fingerprint")
    moved = {"DATABASE_URL": postgres_url, "AUDITION_SECRET_KEY": SECRET_KEY}
    sh(tmp_path, "audition backup - | tee moving.backup > /dev/null")
    sh(tmp_path, "audition restore - < moving.backup", **moved)
    assert "--replace" in sh(tmp_path, "audition restore moving.backup", 2, **moved)
    spoil(tmp_path / "moving.backup", tmp_path / "spoilt.backup")
    assert "missing" in sh(tmp_path, "audition restore spoilt.backup --replace", 2, **moved)

    rotating = moved | {"AUDITION_SECRET_KEY": KEY[::-1]}
    with inside(tmp_path, **moved) as call:
        assert call("content.fingerprint") == before
    sh(tmp_path, "audition restore moving.backup --replace; audition backup back.backup", **moved)
    sh(tmp_path, "audition rotate-secret", AUDITION_SECRET_KEY_FALLBACKS=SECRET_KEY, **rotating)
    with inside(tmp_path, **rotating) as call:
        call("content.check")

    (stored / "audition.sqlite3").write_text("The disk has failed.")
    assert "--replace" in sh(tmp_path, "audition restore back.backup", 2)
    sh(tmp_path, "audition restore back.backup --replace")
    assert next(stored.glob("*.replaced-*")).read_text() == "The disk has failed."
    with inside(stored) as call:
        assert call("content.fingerprint") == before


def spoil(source, target):
    """Its checksums hold, so the fault shows only when every table has been filled."""
    with ZipFile(source) as whole, ZipFile(target, "w") as spoilt:
        for name in whole.namelist():
            content = whole.read(name)
            if name == "tables/certificates_signingkey.jsonl":
                content = content.replace(b'["', b'["other')
            spoilt.writestr(name, content)


def test_a_rotation_that_is_killed_loses_nothing(tmp_path, stored):
    def sealed_mail():
        return {text for (text,) in database.execute("SELECT sealed_text FROM accounts_mail")}

    with closing(sqlite3.connect(stored / "audition.sqlite3", isolation_level=None)) as database:
        before = sealed_mail()
        # Holds the rotation up for good, once it has done the tables before this one.
        database.execute(
            "CREATE TRIGGER stall BEFORE UPDATE ON services_service BEGIN SELECT count(*) FROM "
            "(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n); END"
        )
        with running([AUDITION, "rotate-secret"], cwd=tmp_path, env=inherited()) as rotation:
            wait_until(lambda: not before & sealed_mail(), 400, "the first secrets")
            rotation.kill()
        database.execute("DROP TRIGGER stall")
    assert len(keyfile.secret_keys(stored)) == 2
    with inside(stored) as call:
        call("content.secrets_open")

    sh(tmp_path, example("rotate.sh"))

    [key] = keyfile.secret_keys(stored)
    assert key != KEY
    with inside(stored) as call:
        call("content.secrets_open")
    assert "another secret key" in sh(tmp_path, "audition backup x", 2, AUDITION_SECRET_KEY=KEY)
    assert not (tmp_path / "x").exists()
