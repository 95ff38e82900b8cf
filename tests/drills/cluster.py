"""Worker processes on PostgreSQL and Redis, and a process from which to use their database."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context

import django
from django.core.management import call_command

from tests.portals import CELERY
from tests.support.processes import running, wait_until


def _join(environment):
    os.environ.update(environment)
    django.setup()
    call_command("migrate", verbosity=0)


@contextmanager
def cluster(folder, postgres_url, redis_url, workers):
    """Workers have three slots. Gives a function that calls another with the portal's settings."""
    environment = {
        "DJANGO_SETTINGS_MODULE": "portal.settings",
        "DATABASE_URL": postgres_url,
        "REDIS_URL": redis_url,
        "AUDITION_DATA": str(folder),
        "AUDITION_SECRET_KEY": "only for drills",
        "AUDITION_ALLOW_NETWORK": "127.0.0.0/8",
        "AUDITION_RUNS_AT_ONCE": "3",
    }
    log = folder / "workers.log"
    roles = [["worker", "-n", f"w{n}", "-l", "INFO", "--without-mingle"] for n in range(workers)]
    roles[0].append("--beat")
    with ExitStack() as stack:
        pool = ProcessPoolExecutor(1, get_context("spawn"), _join, (environment,))
        stack.enter_context(pool).submit(os.getpid).result()
        output = stack.enter_context(log.open("a"))
        for role in roles:
            options = {"env": os.environ | environment, "stdout": output, "stderr": output}
            stack.enter_context(running([*CELERY, *role], cwd=folder, **options))
        wait_until(lambda: log.read_text().count(" ready.") == workers, 180, "the workers")
        yield lambda function, *arguments: pool.submit(function, *arguments).result()
