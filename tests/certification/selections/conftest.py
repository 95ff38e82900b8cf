from tests.actors.contractors import shop
from tests.actors.providers import owner

__all__ = ["owner", "shop"]
