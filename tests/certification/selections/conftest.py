from tests.contractors import shop
from tests.providers import owner

__all__ = ["owner", "shop"]
