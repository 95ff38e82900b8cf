"""A whole portal for a benchmark to fill and to time."""

import os
import tempfile
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import django
from django.core.management import call_command

from tests.drills.roles import Role
from tests.support.portals import AUDITION, Portal
from tests.support.programs import private_postgres, private_redis

ROOT = Path(__file__).parents[1]


@contextmanager
def private_portal(database=None, serves=True, **settings):
    """On a PostgreSQL and a Redis of its own, which Django in this process then uses too.

    `database` is a folder in which PostgreSQL's data is kept for the next time. Unless it
    `serves`, it has no web server.
    """
    with (
        tempfile.TemporaryDirectory() as folder,
        private_postgres(database) as (_, postgres),
        private_redis(folder) as redis,
    ):
        variables = {
            "DATABASE_URL": f"{postgres}/postgres",
            "REDIS_URL": redis,
            "AUDITION_SECRET_KEY": "benchmark" * 8,
            **settings,
        }
        portal = Portal(Path(folder), **variables)
        with portal.started() if serves else nullcontext():
            os.environ.update(variables, DJANGO_SETTINGS_MODULE="portal.settings")
            django.setup()
            if not serves:
                call_command("migrate", verbosity=0)
            yield portal


@contextmanager
def worker(portal, command=(AUDITION, "worker")):
    """Gives its process. Nothing is scheduled, since there is no beat."""
    environment = portal.environment | {"AUDITION_URL": portal.url, "PYTHONPATH": str(ROOT)}
    folder = Path(tempfile.mkdtemp(dir=portal.folder))
    with closing(Role(folder, command, environment)) as role:
        yield role.start().wait_until_ready().process
