from tests.contractors import locator, shop  # noqa: F401
from tests.providers import outsider, owner  # noqa: F401
