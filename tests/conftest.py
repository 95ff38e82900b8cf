from functools import partial

import pytest

from certification.engine.options import Options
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
def short_auditions(monkeypatch):
    """For tests of what the portal does with a verdict, which need no thorough search."""
    monkeypatch.setattr("certification.runs.purposes.Options", partial(Options, max_calls=150))
