"""`audition migrate` takes a shorter way than Django's command, which made the tests' tables."""

import sqlite3
import subprocess
from contextlib import closing

from django.db import connection

from tests.support.portals import AUDITION, inherited

SCHEMA = "SELECT name, sql FROM sqlite_master ORDER BY name"


def test_a_new_database_has_the_schema_that_django_makes(db, tmp_path):
    subprocess.run([AUDITION, "migrate", "--data", tmp_path], env=inherited(), check=True)
    with closing(sqlite3.connect(tmp_path / "audition.sqlite3")) as database:
        made = database.execute(SCHEMA).fetchall()
    assert made == connection.cursor().execute(SCHEMA).fetchall()
