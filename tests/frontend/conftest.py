import pytest

from tests.actors.providers import outsider, owner  # noqa: F401


@pytest.fixture
def signed_in(client, owner):  # noqa: F811
    client.force_login(owner)
