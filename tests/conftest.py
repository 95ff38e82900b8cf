import os
from pathlib import Path

import pytest

from portal.demo.examples.host import ExampleHost

pytest_plugins = ["tests.support.left_out", "tests.support.loopback", "tests.support.programs"]

if Path(__file__).with_name("settings.py").exists():
    import django.conf  # noqa: F401

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")


@pytest.fixture
def examples():
    """Every example service, running on a port of its own for this test."""
    with ExampleHost() as host:
        yield host
