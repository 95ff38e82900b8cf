"""Windows in which a provider works on its service."""

from datetime import UTC, datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from certification.contracts.models import Event, Maintenance, Stage
from portal.accounts import audit
from portal.accounts.models import User
from portal.live import announce
from registry.services.claims import in_use
from registry.services.models import Service

# Or a provider could keep a broken service from ever being checked.
MOST_HOURS, PERIOD = 72, timedelta(days=30)
FURTHEST = timedelta(days=365)


def during(service: Service, since: datetime, until: datetime) -> QuerySet[Maintenance]:
    return service.maintenance.filter(starts_at__lte=until, ends_at__gt=since)


def upcoming(service: Service) -> QuerySet[Maintenance]:
    return service.maintenance.filter(ends_at__gt=timezone.now())


@transaction.atomic
def plan(
    service: Service, user: User, ends_at: datetime, reason: str, starts_at: datetime | None = None
) -> Maintenance:
    """It starts now at the earliest, so it excuses nothing that has happened."""
    service, now = in_use(service), timezone.now()
    starts_at = max(starts_at or now, now)
    if not starts_at < ends_at < now + FURTHEST:
        raise ValidationError({"ends_at": "End it after it starts, and within a year from now."})
    # A form gives the reader's zone, in which a length would be wrong where the clocks change.
    starts_at, ends_at = starts_at.astimezone(UTC), ends_at.astimezone(UTC)
    near = during(service, starts_at - PERIOD, ends_at + PERIOD)
    total = sum((each.ends_at - each.starts_at for each in near), ends_at - starts_at)
    if total > timedelta(hours=MOST_HOURS):
        raise ValidationError(
            {"ends_at": f"With those within 30 days of it, it may take {MOST_HOURS} hours in all."}
        )
    window = service.maintenance.create(starts_at=starts_at, ends_at=ends_at, reason=reason)
    _tell(window, user, "planned", f"Maintenance from {window}: {reason}")
    return window


@transaction.atomic
def call_off(window: Maintenance, user: User) -> None:
    """One that has begun ends now, and stays on record."""
    in_use(window.service)
    if window.ends_at <= (now := timezone.now()):
        raise ValidationError("This maintenance is over.")
    if window.starts_at > now:
        _tell(window, user, "ended", f"The maintenance from {window} was called off.")
        window.delete()
    else:
        _tell(window, user, "ended", f"The maintenance from {window} was ended early.")
        window.ends_at = now
        window.save(update_fields=["ends_at"])


def _tell(window: Maintenance, user: User, event: str, text: str) -> None:
    service = window.service
    audit.record(user, f"maintenance.{event}", service, f"{service}: {text}", [service.provider])
    contracts = list(service.contracts.filter(stage=Stage.ACTIVE).values_list("id", flat=True))
    Event.objects.bulk_create(Event(contract_id=each, text=text) for each in contracts)
    announce(service.id)
