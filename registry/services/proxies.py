"""Who is given a proxy's address in place of a real one, and what that address is."""

import re
import secrets
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac

from portal.accounts import audit
from portal.accounts.models import User
from portal.accounts.sealing import seal, unseal
from portal.accounts.tokens import digest_of
from registry.services.models import AuditionCredential, ProxyKey, Service, Status

PREFIX = "audtest_"
CREDENTIAL = re.compile(rf"{PREFIX}[0-9a-f]{{48}}")
ROOT = "/proxies/"
ADDRESS = re.compile(rf"{ROOT}([0-9a-f]{{32}})-([0-9a-f]{{32}})-([0-9a-f]{{32}})(?=[/?]|$)")


class Opening(NamedTuple):
    """A run is going on, and takes the calls for the service's proxies at this `inbox`."""

    inbox: str
    diverts: bool  # its look-ups give proxies, though it is listed


def opening_key(service_id: UUID) -> str:
    return f"proxies:{service_id}"


def opening_of(service_id: UUID) -> Opening | None:
    found: Opening | None = cache.get(opening_key(service_id))
    return found


def address_of(service_id: UUID, target_id: UUID) -> str:
    """The target is a service, or a version of a body's specification."""
    parts = service_id.hex, target_id.hex, seal_of(service_id, target_id)
    return settings.PORTAL_URL + ROOT + "-".join(parts)


@lru_cache(1)
def proxy_key() -> str:
    """Each process reads it as it starts, so that no call to a proxy waits for the database."""
    fresh = {"sealed": seal(secrets.token_hex())}
    return str(unseal(ProxyKey.objects.get_or_create(id=1, defaults=fresh)[0].sealed))


def seal_of(service_id: UUID, target_id: UUID) -> str:
    """The part of an address that cannot be guessed."""
    signed = salted_hmac("proxy", f"{service_id}{target_id}", proxy_key(), algorithm="sha256")
    return signed.hexdigest()[:32]


def read_address(target: str) -> tuple[UUID, UUID, str] | None:
    """The service, its dependency, and what follows the address, if the portal gave it out."""
    if not (found := ADDRESS.match(target)):
        return None
    ids = UUID(found[1]), UUID(found[2])
    is_ours = constant_time_compare(found[3], seal_of(*ids))
    return (*ids, target[found.end() :]) if is_ours else None


@transaction.atomic
def issue_credential(service: Service, user: User | None) -> str:
    """Replaces the one before. Only its digest is kept."""
    secret = PREFIX + secrets.token_hex(24)
    AuditionCredential.objects.filter(service=service).delete()
    AuditionCredential.objects.create(service=service, digest=digest_of(secret))
    text = f"{service} was given a new audition credential."
    audit.record(user, "credential.issued", service, text, [service.provider])
    return secret


@transaction.atomic
def revoke_credential(service: Service, user: User) -> None:
    if AuditionCredential.objects.filter(service=service).delete()[0]:
        text = f"The audition credential of {service} was revoked."
        audit.record(user, "credential.revoked", service, text, [service.provider])


def holder_of(secret: str) -> Service | None:
    """The service whose test deployment this credential was made for."""
    services = Service.objects.exclude(status=Status.RETIRED)
    return services.filter(audition_credential__digest=digest_of(secret)).first()


def under_audition(holder: Service | None) -> UUID | None:
    """Its id, if its look-ups are to give proxies: until it is listed, and in later tests."""
    if holder is None:
        return None
    opening = opening_of(holder.id)
    return holder.id if holder.status != Status.LISTED or (opening and opening.diverts) else None


def is_from_a_run(text: str) -> bool:
    """Whether it holds the credential of a service that is being tested just now."""
    holder = holder_of(found[0]) if (found := CREDENTIAL.search(text)) else None
    return holder is not None and opening_of(holder.id) is not None
