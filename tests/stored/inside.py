"""A process with the settings of another portal than the tests' own."""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import get_context

import django
from django.conf import settings

FOREIGN = ("AUDITION_", "DJANGO_", "DATABASE_URL", "REDIS_URL")


@contextmanager
def inside(data, **variables):
    """Gives a function that calls another there, named like `filling.fill`."""
    with ProcessPoolExecutor(1, get_context("spawn"), _enter, (str(data), variables)) as pool:
        yield lambda name, *arguments: pool.submit(_call, name, *arguments).result()


def _enter(data, variables):
    for name in [each for each in os.environ if each.startswith(FOREIGN)]:
        del os.environ[name]
    os.environ.update(
        DJANGO_SETTINGS_MODULE="portal.settings",
        AUDITION_DATA=data,
        AUDITION_ALLOW_NETWORK="127.0.0.0/8",
        AUDITION_INCOMING_LIMITS="off",
        **variables,
    )
    django.setup()
    settings.ALLOWED_HOSTS.append("testserver")


def _call(name, *arguments):
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"tests.stored.{module}"), function)(*arguments)
