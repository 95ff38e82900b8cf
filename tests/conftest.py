import pytest

from portal.demo.examples.host import ExampleHost

pytest_plugins = [
    "tests.support.flushing",
    "tests.support.left_out",
    "tests.support.loopback",
    "tests.support.mailbox",
    "tests.support.names",
    "tests.support.programs",
]


@pytest.fixture
def examples():
    """Every example service, running on a port of its own for this test."""
    with ExampleHost() as host:
        yield host


@pytest.fixture
def short_auditions(settings):
    """For tests of what the portal does with a verdict, which need no thorough search."""
    settings.RUN_CALLS = 150
