import pytest

from certification.limits.metering import store
from tests.actors.providers import outsider, owner  # noqa: F401


@pytest.fixture(autouse=True)
def _forget_back_offs():
    """A later test may be given the same port."""
    yield
    store.cache_clear()
