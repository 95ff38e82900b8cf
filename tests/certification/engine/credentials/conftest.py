from functools import partial

import pytest

from tests.certification.engine.credentials import support


@pytest.fixture
def run(tmp_path, capsys):
    """`audition run`, given the endpoint and the credentials."""
    return partial(support.run, tmp_path, capsys)


@pytest.fixture(scope="session")
def authority():
    return support.Holder("authority")
