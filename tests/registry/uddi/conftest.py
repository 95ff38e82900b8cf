import pytest

from tests.actors.providers import body, outsider, owner, published  # noqa: F401
from tests.registry.uddi.clients import Uddi


@pytest.fixture
def acme(owner):  # noqa: F811
    return Uddi(owner)


@pytest.fixture
def rival(outsider):  # noqa: F811
    return Uddi(outsider)


@pytest.fixture
def visitor(db):
    return Uddi()


@pytest.fixture
def version(owner):  # noqa: F811
    return published(body())
