from tests.contractors import locator, shop
from tests.providers import outsider, owner

__all__ = ["locator", "outsider", "owner", "shop"]
