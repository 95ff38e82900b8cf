import pytest

from tests.actors.certifiers import applied, certifier, programme
from tests.actors.providers import claimed, outsider, owner  # noqa: F401


@pytest.fixture
def lab(db):
    return certifier()


@pytest.fixture
def service(owner, lab, examples):  # noqa: F811
    return claimed(owner, programme(lab), examples.endpoint("postage"), profile="Zones")


@pytest.fixture
def review(service):
    return applied(service)
