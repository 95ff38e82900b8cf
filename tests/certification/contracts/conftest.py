from tests.actors.contractors import locator, shop
from tests.actors.providers import outsider, owner

__all__ = ["locator", "outsider", "owner", "shop"]
