"""Proof that a provider controls an endpoint. No test traffic is sent without it."""

from dataclasses import replace
from datetime import timedelta
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils import timezone

from portal.accounts.proofs import PROOF_PATH, miss_in_dns, miss_in_file
from portal.network.policy import AddressPolicy
from registry.services.addresses import check_endpoint, origin_of, portal_policy
from registry.services.models import Proof, Service

PROOF_LASTS = timedelta(days=30)


class Unproved(ValidationError):
    """The endpoint is admitted, but its provider has yet to prove control."""


def proof_for(service: Service) -> Proof:
    return service.provider.proofs.get_or_create(origin=origin_of(service.endpoint))[0]


def clearance(service: Service) -> AddressPolicy:
    """The policy under which the service may be tested now. Raises `ValidationError` if none."""
    policy = portal_policy()
    if all(policy.names(*address) for address in check_endpoint(service.endpoint)):
        # Proof is waived only there, so the name must not lead anywhere else afterwards.
        return replace(policy, public=False)
    proved_at = proof_for(service).proved_at
    if proved_at and proved_at > timezone.now() - PROOF_LASTS:
        return policy
    raise Unproved(f"Control of {origin_of(service.endpoint)} has to be proved first.")


def obstacle(service: Service) -> ValidationError | None:
    try:
        clearance(service)
    except ValidationError as error:
        return error
    return None


def instructions(service: Service) -> dict[str, object]:
    proof = proof_for(service)
    needed = isinstance(obstacle(service), Unproved)
    return {"needed": needed, "token": proof.token, "url": _url(proof), "record": _record(proof)}


def prove(service: Service) -> None:
    """Looks for the token. Raises `ValidationError` with what was found instead."""
    proof = proof_for(service)
    in_file = miss_in_file(_url(proof), proof.token, portal_policy())
    if in_file and (in_dns := _miss_in_dns(proof)):
        raise ValidationError([in_file, in_dns])
    proof.proved_at = timezone.now()
    proof.save(update_fields=["proved_at"])


def _url(proof: Proof) -> str:
    return proof.origin + PROOF_PATH


def _record(proof: Proof) -> str:
    """The name of the TXT record, or nothing where the host is a bare address."""
    host = urlsplit(proof.origin).hostname or ""
    try:
        ip_address(host)
    except ValueError:
        return f"_audition.{host}"
    return ""


def _miss_in_dns(proof: Proof) -> str:
    if not (name := _record(proof)):
        return "An endpoint with no host name cannot be proved by a DNS record."
    return miss_in_dns(name, proof.token)
