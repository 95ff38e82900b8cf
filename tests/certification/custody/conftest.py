from tests.actors.contractors import locator, shop  # noqa: F401
from tests.actors.providers import outsider, owner  # noqa: F401
