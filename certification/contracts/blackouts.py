"""Tells a failure of the portal's own network from a service's outage."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from certification.contracts.models import Check

SUMMARY = (
    "The portal reached no provider's service at this time, so its own network may have failed. "
    "This says nothing about the service."
)
RECENT = timedelta(minutes=15)
WITNESSES = 3


def is_in_blackout(check: Check) -> bool:
    """Whether the last few other providers were all out too. Strangers do not fail at once."""
    if check.signs.get("outage") != "bad":
        return False
    others = Check.objects.filter(
        Q(signs__outage__in=["good", "bad"]) | Q(summary=SUMMARY), at__gte=timezone.now() - RECENT
    ).exclude(monitor__service__provider=check.monitor.service.provider_id)
    unreached = set()
    for provider, signs in others.values_list("monitor__service__provider", "signs").iterator():
        if signs.get("outage") == "good":
            return False
        unreached.add(provider)
        if len(unreached) == WITNESSES:
            return True
    return False
