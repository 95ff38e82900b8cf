"""The operator's and the providers' changes to limits. They reach running runs within seconds."""

from collections.abc import Mapping
from typing import Any, TypeVar
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model, Q, QuerySet
from django.dispatch import Signal

from certification.limits.hosts import host_of
from certification.limits.models import (
    FIGURES,
    Defaults,
    Enrolment,
    HostLimit,
    Plan,
    ServiceLimit,
    SubscriberLimit,
)
from portal.accounts import audit
from portal.accounts.models import Organisation, User
from portal.accounts.rights import require_operator
from portal.network.policy import check_url
from registry.services.listing import locked
from registry.services.models import Service

OperatorsRow = TypeVar("OperatorsRow", Defaults, Plan, HostLimit)

# Runs that are waiting for a limit should look again.
changed = Signal()


def stated_for(service: Service) -> ServiceLimit:
    return ServiceLimit.objects.filter(service=service).first() or ServiceLimit(service=service)


def limit_service(user: User, service: Service, values: Mapping[str, Any]) -> ServiceLimit:
    """For one who acts for its provider."""
    stated, host = stated_for(service), host_of(service.endpoint)
    _fill(stated, {**values, "host": host.name, "addresses": list(host.addresses)})
    if (stated.quiet_from is None) != (stated.quiet_until is None):
        missing = "quiet_from" if stated.quiet_from is None else "quiet_until"
        raise ValidationError({missing: "Quiet hours need both a start and an end."})
    if stated.quiet_from is not None and stated.quiet_from == stated.quiet_until:
        raise ValidationError(
            {"quiet_until": "Quiet hours must end at another time than they start."}
        )
    if stated.time_zone not in available_timezones():
        message = f"'{stated.time_zone}' is no time zone. Give one such as Europe/Rome, or UTC."
        raise ValidationError({"time_zone": message})
    _keep(user, stated, [service.provider])
    return stated


def subscribers_of(service: Service) -> QuerySet[Organisation]:
    """The other organisations that have tested it, have a contract, or have limits of their own."""
    limited = SubscriberLimit.objects.filter(stated=service.id)
    known = Q(id__in=service.usage.values("organisation"))
    known |= Q(id__in=service.contracts.values("subscriber"))
    known |= Q(id__in=limited.values("organisation"))
    return Organisation.objects.filter(known).exclude(id=service.provider_id)


def stated_for_one(service: Service, organisation: Organisation) -> SubscriberLimit:
    found = SubscriberLimit.objects.filter(stated=service.id, organisation=organisation).first()
    return found or SubscriberLimit(stated=stated_for(service), organisation=organisation)


@transaction.atomic
def limit_subscriber(
    user: User, service: Service, organisation: Organisation, values: Mapping[str, Any]
) -> SubscriberLimit:
    """For one who acts for the provider. With no figure left, it is as the others again."""
    locked(service)
    if stated_for(service)._state.adding:
        limit_service(user, service, {})
    own = stated_for_one(service, organisation)
    _fill(own, values)
    _keep(user, own, [service.provider])
    if not any(getattr(own, f"subscriber_{each}") for each in FIGURES):
        own.delete()
    return own


def follow_endpoint(service: Service) -> None:
    if stated := ServiceLimit.objects.filter(service=service):
        host = host_of(service.endpoint)
        stated.update(host=host.name, addresses=list(host.addresses))


def set_limits(operator: User, row: OperatorsRow, values: Mapping[str, Any]) -> OperatorsRow:
    require_operator(operator)
    if "host" in values:
        values = {**values, "host": _host_named(values["host"])}
    _fill(row, values)
    _keep(operator, row, [])
    return row


@transaction.atomic
def remove(operator: User, row: Plan | HostLimit) -> None:
    require_operator(operator)
    _tell(operator, row, f"Removed the limits of {row}.", [])
    row.delete()


@transaction.atomic
def enrol(operator: User, organisation: Organisation, plan: Plan | None) -> None:
    require_operator(operator)
    Enrolment.objects.filter(organisation=organisation).delete()
    if plan:
        Enrolment.objects.create(organisation=organisation, plan=plan)
    terms = f"the plan {plan}" if plan else "the default limits"
    _tell(operator, organisation, f"Put {organisation} on {terms}.", [organisation])


def _host_named(text: str) -> str:
    url = text if "://" in text else f"http://{text}"
    try:
        check_url(url)
    except ValueError as error:
        raise ValidationError(
            {"host": "Give a name or an address, such as api.example.org."}
        ) from error
    return host_of(url).name


def _fill(row: Model, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        setattr(row, name, value)
    row.full_clean(exclude=["addresses"])


@transaction.atomic
def _keep(user: User, row: Model, parties: list[Organisation]) -> None:
    row.save()
    fields = (each.name for each in row._meta.fields if each.blank and each.null)
    told = [f"{n.replace('_', ' ')} {v}" for n in fields if (v := getattr(row, n)) is not None]
    if isinstance(row, ServiceLimit) and row.quiet_from is not None:
        told.append(f"time zone {row.time_zone}")
    subject = f"the limits of {row}" if isinstance(row, Plan | HostLimit) else row
    _tell(user, row, f"Set {subject}: {', '.join(told) or 'none'}.", parties)


def _tell(user: User, row: Model, text: str, parties: list[Organisation]) -> None:
    audit.record(user, "limits.changed", row, text, parties)
    changed.send(type(row))
