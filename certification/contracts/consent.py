"""Who may test a service, at which endpoint, and with what."""

from copy import copy
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from certification.contracts.models import Contract, Offer, Stage
from certification.contracts.schedules import LONGEST, SHORTEST
from certification.runs.models import Run
from portal.accounts import audit
from portal.accounts.models import Organisation, User
from portal.accounts.proofs import PROOF_PATH
from portal.live import announce
from portal.network.client import fetch
from portal.network.messages import Request
from registry.services.addresses import origin_of, portal_policy
from registry.services.claims import in_use
from registry.services.control import clearance, prove
from registry.services.models import Service, Status
from registry.specifications.derived import published_files
from registry.specifications.reading import Files

CHANGED = "offer.changed"
PROOF_IS_FRESH = timedelta(hours=24)


def offer_of(service: Service) -> Offer:
    return Offer.objects.filter(service=service).first() or Offer(service=service)


@transaction.atomic
def set_offer(
    service: Service, user: User, policy: str, side_effects: bool, shortest_interval: int
) -> None:
    """Contracts that are in force go on until a party ends them."""
    service = in_use(service)
    if side_effects and not service.side_effects:
        message = "First declare the service's endpoint safe to test with side effects."
        raise ValidationError({"side_effects": message})
    if not SHORTEST <= shortest_interval <= LONGEST:
        raise ValidationError({"shortest_interval": f"Give {SHORTEST} to {LONGEST:,} seconds."})
    offer = Offer(
        service=service,
        policy=policy,
        side_effects=side_effects,
        shortest_interval=shortest_interval,
    )
    offer.save()
    text = f"For {service}: {offer}, {'with' if side_effects else 'without'} side effects."
    audit.record(user, CHANGED, service, text, [service.provider])
    announce(service.id)


def may_test(service: Service, organisation: Organisation) -> bool:
    if organisation.id == service.provider_id:
        return True
    is_offered = service.status == Status.LISTED and offer_of(service).policy != Offer.Policy.ASK
    agreed = service.contracts.filter(subscriber=organisation, stage=Stage.ACTIVE)
    return is_offered or agreed.exists()


def require(service: Service, organisation: Organisation) -> None:
    if not may_test(service, organisation):
        raise ValidationError(
            f"{service.provider} has not agreed to tests of {service} by others. "
            "Ask it to allow trials, or propose a contract with a suite that you have."
        )


def is_agreed_in_advance(contract: Contract) -> bool:
    if contract.subscriber_id == contract.service.provider_id:
        return True
    offer = offer_of(contract.service)
    return (
        offer.policy == Offer.Policy.OPEN
        and contract.interval >= offer.shortest_interval
        and (offer.side_effects or not contract.side_effects)
    )


def target(service: Service) -> dict[str, Any]:
    """The fields of a run by another organisation, under what the provider offers to all."""
    side_effects = offer_of(service).side_effects
    return aimed(service, side_effects, side_effects)


def aimed(service: Service, on_test_endpoint: bool, side_effects: bool) -> dict[str, Any]:
    """Side effects go only to the endpoint that the provider declares safe for them now."""
    endpoint = service.endpoint if on_test_endpoint else service.live
    is_safe = service.side_effects and endpoint == service.endpoint
    return {"endpoint": endpoint, "side_effects": side_effects and is_safe}


def files_of(run: Run) -> Files:
    """What the files withhold from a reader must not reach it as a step's inputs."""
    is_own = run.organisation_id == run.service.provider_id
    return run.specification.contents() if is_own else published_files(run.specification)


def at(service: Service, endpoint: str) -> Service:
    """A stand-in by which another endpoint of the service is cleared or proved. Never saved."""
    there = copy(service)
    there.endpoint = endpoint
    return there


def prove_live(service: Service) -> None:
    prove(at(service, service.live))


def renew_proof(service: Service, endpoint: str) -> None:
    """Scheduled work stops once the token is gone. An outage hides the token, and must show."""
    origin, there = origin_of(endpoint), at(service, endpoint)
    stale = service.provider.proofs.filter(
        origin=origin, proved_at__lt=timezone.now() - PROOF_IS_FRESH
    )
    if not stale.exists():
        return
    try:
        prove(there)
    except ValidationError as error:
        clearance(there)
        answer = fetch(Request("GET", origin + PROOF_PATH), portal_policy())
        if 0 < answer.status < 500:
            raise ValidationError(
                f"The provider's proof that it controls {origin} is no longer there."
            ) from error
