"""Which limits bind a caller at a host."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from time import time
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Model, Q, Sum

from certification.engine.options import REMOTE_CONCURRENCY, REMOTE_RATE
from certification.limits.hosts import Host
from certification.limits.models import (
    FIGURES,
    Defaults,
    HostLimit,
    ServiceLimit,
    SubscriberLimit,
    Usage,
)
from certification.limits.plans import terms_of
from portal.network.pacing.terms import DAY, Limit
from registry.services.addresses import origin_of
from registry.services.models import Service, Status

# Anyone can point a name at a stranger's address, so a provider's word goes only so far.
HIGHEST_RATE, HIGHEST_IN_FLIGHT = 100, 32


@dataclass(frozen=True)
class Caller:
    host: Host
    organisation: UUID
    user: UUID | None = None
    service: Service | None = None


def limits_on(caller: Caller) -> list[Limit]:
    terms = terms_of([caller.organisation])[caller.organisation]
    stated = _stated_for(caller)
    return [
        *own_limits(terms, caller.organisation, caller.user),
        *(limit for each in stated for limit in _of_provider(each, caller)),
        *_of_host(terms, caller.host, stated),
        *_pauses(caller),
    ]


def own_limits(terms: Defaults, organisation: UUID, user: UUID | None) -> list[Limit]:
    limits = [_limit(terms, "organisation", organisation, Q(organisation=organisation))]
    return [*limits, _limit(terms, "user", user, Q(user=user))] if user else limits


def quiet_hours(stated: ServiceLimit, now: datetime) -> tuple[float, float] | None:
    """The present ones, or else the next."""
    if stated.quiet_from is None or stated.quiet_until is None:
        return None
    zone = ZoneInfo(stated.time_zone)
    today = now.astimezone(zone).date()
    days = (today + timedelta(days=offset) for offset in range(3))
    day = next(d for d in days if datetime.combine(d, stated.quiet_until, zone) > now)
    first_day = day - timedelta(days=stated.quiet_from > stated.quiet_until)
    begins = datetime.combine(first_day, stated.quiet_from, zone)
    return begins.timestamp(), datetime.combine(day, stated.quiet_until, zone).timestamp()


def _stated_for(caller: Caller) -> list[ServiceLimit]:
    """All that providers have said of this host, where they have the right to say it."""
    host, service = caller.host, caller.service
    near = (
        Q(host=host.name) | Q(service__provider=service.provider_id)
        if service
        else Q(host=host.name)
    )
    found = ServiceLimit.objects.filter(near).exclude(service__status=Status.RETIRED)
    return [each for each in found.select_related("service") if _binds(each, host, service)]


def _binds(stated: ServiceLimit, host: Host, service: Service | None) -> bool:
    theirs = stated.service
    if service and theirs.provider_id == service.provider_id:
        is_same_host = stated.host == host.name or bool({*stated.addresses} & {*host.addresses})
        return is_same_host or theirs.id == service.id
    if (
        not host.addresses
    ):  # nobody proves control in a private range, so the first there has the say
        return not service or theirs.created_at < service.created_at
    origin = origin_of((service or theirs).endpoint)
    return theirs.provider.proofs.filter(origin=origin, proved_at__isnull=False).exists()


def _of_provider(stated: ServiceLimit, caller: Caller) -> Iterator[Limit]:
    service = stated.service
    there = Q(host__in=[stated.host, caller.host.name])
    there |= Q(service__provider=service.provider_id, address__in=stated.addresses)
    whole = _limit(stated, "service", service.id, there, "the provider's")
    yield replace(whole, quiet=quiet_hours(stated, datetime.now(UTC)), backs_off=True)
    if caller.organisation != service.provider_id:
        theirs = there & Q(organisation=caller.organisation)
        own = stated.subscribers.filter(organisation=caller.organisation).first()
        name = f"{service.id}:{caller.organisation}"
        yield _limit(_over(own, stated) if own else stated, "subscriber", name, theirs)


def _over(own: SubscriberLimit, stated: ServiceLimit) -> SubscriberLimit:
    names = (f"subscriber_{each}" for each in FIGURES)
    return SubscriberLimit(**{name: getattr(own, name) or getattr(stated, name) for name in names})


def _of_host(terms: Defaults, host: Host, stated: list[ServiceLimit]) -> Iterator[Limit]:
    """By its name and by each of its addresses, so that another name gains nothing."""
    named = HostLimit.objects.filter(host__in=[host.name, *host.addresses])
    for source in named or [terms]:
        name = getattr(source, "host", host.name)
        limit = _limit(source, "host", name, Q(host=name) | Q(address=name))
        if not host.is_loopback:
            has_rate = any(each.service_rate for each in stated)
            has_seats = any(each.service_in_flight for each in stated)
            rate = limit.rate or (HIGHEST_RATE if has_rate else REMOTE_RATE)
            seats = limit.in_flight or (HIGHEST_IN_FLIGHT if has_seats else REMOTE_CONCURRENCY)
            limit = replace(limit, rate=rate, in_flight=seats)
        yield limit

    for address in {*host.addresses} - {host.name, *(each.host for each in named)}:
        yield _with_record(replace(limit, key=f"host:{address}"), Q(address=address))


def _pauses(caller: Caller) -> list[Limit]:
    """An address may serve strangers too, so there a pause holds only for one provider."""
    host, service = caller.host, caller.service
    aliases = [f"{service.provider_id}:{each}" for each in host.addresses] if service else []
    return [Limit(f"pause:{each}", "the host's", backs_off=True) for each in (host.name, *aliases)]


def _limit(source: Model, scope: str, name: object, usage: Q, whose: str = "") -> Limit:
    figures = (getattr(source, f"{scope}_{each}") for each in FIGURES)
    return _with_record(Limit(f"{scope}:{name}", whose or f"the {scope}'s", *figures), usage)


def _with_record(limit: Limit, usage: Q) -> Limit:
    """The database remembers a quota's use where the store has lost it."""
    if not limit.daily:
        return limit
    now = time()
    today = Usage.objects.filter(usage, day=datetime.fromtimestamp(now, UTC).date())
    return replace(limit, used=(int(now // DAY), today.aggregate(n=Sum("calls"))["n"] or 0))
