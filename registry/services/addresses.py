"""Which endpoints this portal admits."""

import re
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError

from portal.network.policy import AddressPolicy, check_url, resolve

MOCK_PATH = "mocks/audition-(?P<token>[0-9a-f]{32})"


def portal_policy() -> AddressPolicy:
    demo = (("127.0.0.1", settings.DEMO_PORT),) if settings.DEMO_PORT else ()
    return AddressPolicy(public=not demo, networks=settings.ALLOWED_NETWORKS, sockets=demo)


def origin_of(endpoint: str) -> str:
    parts = urlsplit(endpoint)
    return f"{parts.scheme}://{parts.netloc.lower()}"


def without_query(endpoint: str) -> str:
    """As others than its provider may see it: a query may hold a key."""
    return re.split("[?#]", endpoint)[0]


def check_endpoint(endpoint: str, what: str = "endpoint") -> list[tuple[str, int]]:
    """The endpoint's addresses as of now. Raises `ValidationError` unless all are admitted."""
    try:
        check_url(endpoint)
    except ValueError as error:
        raise ValidationError(str(error)) from error
    if re.search(MOCK_PATH, unquote(endpoint)):
        raise ValidationError(f"This {what} is a hosted mock, which cannot be certified.")
    addresses, policy = resolve(endpoint), portal_policy()
    if not addresses:
        host = urlsplit(endpoint).hostname
        raise ValidationError(f"The name '{host}' has no address. Check its spelling.")
    if all(policy.admits(*address) for address in addresses):
        return addresses
    cause = (
        f"This {what} is at a private address, which the portal does not call."
        if policy.public
        else "The demo calls only its own example services."
    )
    raise ValidationError(
        f"{cause} The operator can admit a private range with 'audition serve --allow-network "
        "CIDR', or you can test the service from your own machine with 'audition run'."
    )
