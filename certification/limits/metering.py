"""Serves one caller from the portal's store, and puts its calls on record."""

from dataclasses import replace
from functools import cache
from time import monotonic
from typing import Self

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from certification.limits.in_force import Caller, limits_on
from certification.limits.models import Usage
from certification.limits.usage import topic_of
from portal.live import announce
from portal.network.pacing.desk import Desk
from portal.network.pacing.redis_store import RedisStore
from portal.network.pacing.store import MemoryStore, Store
from portal.network.pacing.terms import Limit

REVIEW_SECONDS = 2
CALLERS_OWN = ("user:", "organisation:")


@cache
def store() -> Store:
    return RedisStore(settings.REDIS_URL) if settings.REDIS_URL else MemoryStore()


class Meter:
    """Only its `desk` may be used from another thread."""

    def __init__(self, caller: Caller, is_guest: bool = False) -> None:
        """A guest calls for a run that is waiting for it, and so sits in that run's seat."""
        self.caller, self._is_guest = caller, is_guest
        self.desk = Desk(store(), self._limits())
        self._recorded, self._review_at = 0, monotonic() + REVIEW_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.desk.close()
        self.record()
        self._announce()

    def keep_up(self) -> bool:
        """True each time that it has also read the limits again."""
        self.record()
        if monotonic() < self._review_at:
            return False
        self.desk.limits, self._review_at = self._limits(), monotonic() + REVIEW_SECONDS
        self._announce()
        return True

    def _limits(self) -> list[Limit]:
        lent = CALLERS_OWN if self._is_guest else ()
        return [
            replace(each, in_flight=None) if each.key.startswith(lent) else each
            for each in limits_on(self.caller)
        ]

    def _announce(self) -> None:
        service = [self.caller.service.id] if self.caller.service else []
        announce(*map(topic_of, [self.caller.organisation, *service]))

    def record(self) -> None:
        caller, spent = self.caller, self.desk.spent
        if not (calls := spent - self._recorded):
            return
        whose = {
            "day": timezone.now().date(),
            "service": caller.service,
            "organisation_id": caller.organisation,
            "user_id": caller.user,
            "host": caller.host.name,
            "address": next(iter(caller.host.addresses), ""),
        }
        row = Usage.objects.filter(**whose).values("id")[:1]
        if not Usage.objects.filter(id__in=row).update(calls=F("calls") + calls):
            Usage.objects.create(calls=calls, **whose)
        self._recorded = spent
