"""What has been used, summed up for those who may see it."""

from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.db.models import BigIntegerField, Exists, F, Max, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from certification.limits.hosts import host_of
from certification.limits.in_force import Caller, limits_on, own_limits
from certification.limits.models import FIGURES, Usage
from certification.limits.plans import terms_of
from portal.accounts.models import Organisation, User
from portal.network.pacing.terms import Limit
from portal.storage.batches import delete_in_batches
from registry.services.models import Service, Status

DAYS_SHOWN = 30
DAYS_KEPT = 400


def topic_of(row: UUID) -> str:
    """Announced while calls are being made by this organisation, or to this service."""
    return f"usage.{row}"


def standing_of(user: User) -> list[dict[str, Any]]:
    """The limits of the user's organisation and of the user, each with today's calls."""
    organisation = user.organisation.id
    of_all, of_one = own_limits(terms_of([organisation])[organisation], organisation, user.id)
    return [
        _standing(of_one, _today(Q(user=user))),
        _standing(of_all, _today(Q(organisation=organisation))),
    ]


def standing_at(service: Service) -> list[dict[str, Any]]:
    """The strictest of what the provider, and of what the operator, allows there."""
    host = host_of(service.endpoint)
    limits = limits_on(Caller(host, service.provider_id, service=service))
    usage = {
        "service": Q(service=service),
        "host": Q(host=host.name),
    }
    rows = []
    for scope, calls in usage.items():
        if binding := [each for each in limits if each.counts and each.key.startswith(f"{scope}:")]:
            rate, in_flight, daily = (
                min(filter(None, (getattr(each, name) for each in binding)), default=None)
                for name in FIGURES
            )
            counted = [each.used[1] for each in binding if daily and each.daily == daily]
            used = max(counted) if counted else _today(calls)
            rows.append(_standing(Limit(scope, "", rate, in_flight, daily), used))
    return rows


def testers_of(service: Service) -> QuerySet[Any]:
    rows = _recent(Q(service=service)).values("organisation")
    return _summed(rows, name=F("organisation__name"))


def services_tested_by(organisation: Organisation) -> QuerySet[Any]:
    rows = _recent(Q(organisation=organisation, service__isnull=False)).values("service")
    service = Service.objects.filter(id=OuterRef("service")).order_by()  # a join reads them all
    own = service.filter(provider=organisation).exclude(status=Status.RETIRED)
    return _summed(rows, name=service.values("name"), may_limit=Exists(own))


def with_today(organisations: QuerySet[Organisation]) -> QuerySet[Organisation]:
    own = Usage.objects.filter(organisation=OuterRef("id"), day=timezone.now().date())
    calls = own.values("organisation").annotate(n=Sum("calls")).values("n")
    return organisations.annotate(today=Coalesce(calls, 0, output_field=BigIntegerField()))


def by_day(whose: Q) -> list[tuple[date, int]]:
    calls = dict(_recent(whose).values_list("day").annotate(Sum("calls")))
    days = (timezone.now().date() - timedelta(days=ago) for ago in reversed(range(DAYS_SHOWN)))
    return [(day, calls.get(day, 0)) for day in days]


def forget_old() -> None:
    limit = timezone.now().date() - timedelta(days=DAYS_KEPT)
    delete_in_batches(Usage.objects.filter(day__lt=limit))


def _standing(limit: Limit, used: int) -> dict[str, Any]:
    figures = {"rate": limit.rate, "in_flight": limit.in_flight, "daily": limit.daily}
    return {"scope": limit.key.partition(":")[0], "today": used, **figures}


def _today(whose: Q) -> int:
    today = Usage.objects.filter(whose, day=timezone.now().date())
    return today.aggregate(n=Sum("calls"))["n"] or 0


def _recent(whose: Q) -> QuerySet[Usage]:
    return Usage.objects.filter(whose, day__gt=timezone.now().date() - timedelta(days=DAYS_SHOWN))


def _summed(rows: QuerySet[Any, Any], **shown: Any) -> QuerySet[Any]:
    today = Sum("calls", filter=Q(day=timezone.now().date()), default=0)
    sums = {"today": today, "month": Sum("calls"), "latest": Max("day")}
    summed: QuerySet[Any] = rows.annotate(**sums).annotate(**shown)
    return summed.order_by("-month", "name")
