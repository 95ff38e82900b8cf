"""Worker processes on PostgreSQL and Redis, and a process from which to use their database."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import django

from tests.drills.roles import production


def _join(environment):
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="portal.settings")
    django.setup()


@contextmanager
def inside(portal):
    """Gives a function that calls another with the settings of this `Production`."""
    with ProcessPoolExecutor(1, get_context("spawn"), _join, (portal.web.environment,)) as pool:
        yield lambda function, *arguments: pool.submit(function, *arguments).result()


@contextmanager
def cluster(folder, postgres_url, redis_url, workers):
    """Workers have three slots. Gives what `inside` gives."""
    with production(folder, postgres_url, redis_url, AUDITION_RUNS_AT_ONCE="3") as portal:
        portal.start(*map(portal.role, ["beat", *["worker"] * workers]))
        with inside(portal) as call:
            yield call
