"""Which roles a user has."""

from frontend.home import body, certifier, operator, provider, subscriber
from frontend.home.items import Desk
from portal.accounts.models import User


def desks_of(user: User) -> list[Desk]:
    """An organisation that has done nothing yet is shown both roles that need no grant."""
    own = user.organisation
    provides, subscribes = own.services.exists(), own.contracts.exists() or own.searches.exists()
    is_new = not (provides or subscribes or own.capacities)
    roles = (
        (operator.desk, user.is_operator),
        (certifier.desk, own.is_certifier),
        (body.desk, own.is_body),
        (provider.desk, provides or is_new),
        (subscriber.desk, subscribes or is_new),
    )
    return [desk(user) for desk, is_held in roles if is_held]
