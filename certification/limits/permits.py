"""How code outside a run makes one call within the limits."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from time import monotonic
from typing import Any
from uuid import UUID, uuid4

from certification.limits.hosts import host_of
from certification.limits.in_force import Caller
from certification.limits.metering import Meter
from portal.accounts.models import Organisation, User
from portal.network.client import fetch
from portal.network.messages import Request, Response
from portal.network.pacing.pacer import Pacer
from portal.network.pacing.terms import Ask, Limit, Wait
from portal.network.policy import AddressPolicy
from registry.services.models import Service


class Limited(Exception):
    """`retry_after` is in whole seconds."""

    def __init__(self, wait: Wait) -> None:
        super().__init__(f"The call was not made: it would have to wait for {wait.reason}.")
        self.retry_after = max(ceil(wait.until - monotonic()), 1)


class Permit:
    def __init__(self, pacer: Pacer) -> None:
        self._pacer = pacer

    def fetch(self, request: Request, policy: AddressPolicy, *more: Any, **named: Any) -> Response:
        """Takes what `portal.network.client.fetch` takes. To be called once, and at once."""
        named["run_id"] = self._pacer.run_id
        response = fetch(request, policy, *more, **named)
        self._pacer.heed(response)
        return response


@contextmanager
def permit(
    url: str,
    organisation: Organisation,
    user: User | None = None,
    service: Service | None = None,
    run_id: UUID | None = None,
    patience: float = 5,
    relay: str = "",
) -> Iterator[Permit]:
    """Blocks until a call to `url` may leave. Raises `Limited` rather than outwait `patience`.

    `run_id` names a run whose own call is waiting for this one, and so lends it its seat.
    `relay` names another process that makes the call, at some moment within the block.
    """
    caller = Caller(host_of(url), organisation.id, user.id if user else None, service)
    with Meter(caller, is_guest=bool(run_id)) as meter:
        if relay and any(each.rate for each in meter.desk.limits):
            # Calls that queued up there would leave in a burst.
            meter.desk.limits.append(Limit(f"relay:{relay}", "the relay's", in_flight=1))
        pacer = Pacer(meter.desk.answer, str(run_id or uuid4()))
        try:
            if wait := pacer.wait_for_one(patience, is_guest=bool(run_id)):
                raise Limited(wait)
            yield Permit(pacer)
        finally:
            if relay:
                pacer.left_at = monotonic()
            pacer.ask(Ask())
