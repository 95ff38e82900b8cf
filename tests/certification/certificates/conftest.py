import pytest

from tests.actors.providers import auditioned, outsider, owner, submitted  # noqa: F401


@pytest.fixture
def service(owner, examples):  # noqa: F811
    service = submitted(owner, examples.endpoint("postage"), release="2.1")
    auditioned(service)
    return service


@pytest.fixture
def certificate(service):
    return service.certificates.get()
