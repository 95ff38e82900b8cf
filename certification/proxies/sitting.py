"""The worker's side of one sitting's proxies: their terms, their forwarding and their memories."""

from collections.abc import Callable
from contextlib import ExitStack
from time import monotonic
from typing import Any
from uuid import UUID

from django.conf import settings

from certification.engine.options import Options
from certification.engine.proxy.forwarding import Forwarder, HeldBack
from certification.limits.hosts import host_of
from certification.limits.in_force import Caller
from certification.limits.metering import Meter
from certification.proxies.dependencies import Link, aliases_of, keep
from certification.proxies.job import Terms
from certification.proxies.models import Target
from certification.proxies.routing import Route, route_to
from certification.runs.models import Run
from portal.network.pacing.pacer import Pacer
from registry.services.models import Service
from registry.services.proxies import address_of, seal_of
from registry.standards.models import Version

REVIEW_SECONDS = 1


class Sitting:
    def __init__(self, run: Run, links: list[Link], exits: ExitStack) -> None:
        self._run, self._exits = run, exits
        self._names = {each.target.id: each.name for each in links if each.target}
        self._targets: dict[UUID, Target] = {}
        self._forwarders: dict[UUID, Forwarder] = {}

    def assist(self, kind: str, content: Any) -> Any:
        if kind == "terms":
            found = Service.objects.filter(id=content).first()
            return self.terms_for(found or Version.objects.get(id=content))
        target_id, request = content
        return self._forwarders[target_id](request)

    def terms_for(self, target: Target) -> Terms:
        service = self._run.service
        side = "on_service" if isinstance(target, Service) else "on_version"
        row = service.dependencies.filter(**{side: target}).first()
        route = route_to(target, service, bool(row and row.is_stubbed))
        self._targets[target.id], address = target, address_of(service.id, target.id)
        if isinstance(target, Service) and route.policy:
            self._forwarders[target.id] = self._forwarder(target, route, address)
        is_private = isinstance(target, Service) and not (
            target.has_open_files or target.provider_id == service.provider_id
        )
        more = {
            "name": self._name(target),
            "address": address,
            "takes_side_effects": route.takes_side_effects,
            "is_private": is_private,
            "aliases": aliases_of(target),
            "recalled": frozenset(row.memories.split() if row else ()),
        }
        seal = seal_of(service.id, target.id)
        return Terms(target.specification.contents(), route.policy is not None, seal, more)

    def remember(self, memories: dict[UUID, list[str]]) -> None:
        for target_id, kept in memories.items():
            target = self._targets[target_id]
            keep(self._run.service, target, run=self._run, memories=" ".join(kept))

    def _name(self, target: Target) -> str:
        name = self._names.get(target.id, str(target))
        if any(each == name and key != target.id for key, each in self._names.items()):
            name = f"{name} ({target.id.hex[-6:]})"
        self._names[target.id] = name
        return name

    def _forwarder(self, target: Service, route: Route, address: str) -> Forwarder:
        assert route.policy
        run = self._run
        caller = Caller(host_of(target.endpoint), run.organisation_id, run.user_id, target)
        meter = self._exits.enter_context(Meter(caller, is_guest=True))
        options = Options(
            endpoint=target.endpoint, policy=route.policy, timeout=settings.CALL_SECONDS / 2
        )
        pacer = Pacer(meter.desk.answer, str(run.id))
        forwarder = Forwarder(options, address, pacer, self._review(target, route, meter))
        self._exits.callback(forwarder.release)
        return forwarder

    def _review(self, target: Service, route: Route, meter: Meter) -> Callable[[], None]:
        """Its provider may change the limits, the endpoint or its mind in the middle of a run."""
        due = monotonic() + REVIEW_SECONDS

        def review() -> None:
            nonlocal due
            if monotonic() < due:
                return
            now = Service.objects.get(id=target.id)
            if (now.endpoint, route_to(now, self._run.service, False)) != (target.endpoint, route):
                raise HeldBack("its provider has changed what may be forwarded to it")
            meter.keep_up()
            due = monotonic() + REVIEW_SECONDS

        return review
