"""Where a proxy sends a legal call: to a test endpoint, to a live one, or to the mock."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.proxies.models import Consent, Target
from portal.accounts import audit
from portal.accounts.models import User
from portal.network.policy import AddressPolicy
from registry.services.addresses import without_query
from registry.services.control import clearance
from registry.services.models import Service, Status


class Route(NamedTuple):
    """Without a `policy`, nothing is forwarded. `words` say all this to the provider."""

    words: str
    policy: AddressPolicy | None = None
    takes_side_effects: bool = False


def route_to(target: Target, caller: Service, is_stubbed: bool) -> Route:
    if not isinstance(target, Service):
        return _mocked("a specification has no endpoint")
    if is_stubbed:
        return _mocked("you chose that")
    if target.status != Status.LISTED:
        return _mocked("the service is not listed")
    if not (target.provider_id == caller.provider_id or has_consent(target)):
        return _mocked("its provider does not accept forwarded calls")
    try:
        policy = clearance(target)
    except ValidationError:
        return _mocked("control of its endpoint is not proved")
    if has_test_endpoint(target):
        return Route("Legal calls go to its test endpoint.", policy, True)
    words = "Calls without side effects go to its endpoint, and the mock answers the others."
    return Route(words, policy)


def has_test_endpoint(service: Service) -> bool:
    """A service's only endpoint is a live one, whatever its own audition may do there."""
    tested, live = (without_query(each).rstrip("/") for each in (service.endpoint, service.live))
    return service.side_effects and tested.casefold() != live.casefold()


def has_consent(service: Service) -> bool:
    return Consent.objects.filter(service=service).exists()


@transaction.atomic
def set_consent(service: Service, user: User, is_given: bool) -> None:
    if is_given:
        _, has_changed = Consent.objects.get_or_create(service=service)
    else:
        has_changed = bool(Consent.objects.filter(service=service).delete()[0])
    if has_changed:
        word = "allowed" if is_given else "stopped"
        text = f"Forwarding from others' auditions to {service} was {word}."
        audit.record(user, f"forwarding.{word}", service, text, [service.provider])


def _mocked(reason: str) -> Route:
    return Route(f"The mock answers every call, since {reason}.")
