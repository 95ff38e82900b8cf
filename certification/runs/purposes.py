"""How an app adds a purpose of its own, or accompanies the runs of others."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from certification.engine.options import Options
from certification.runs.job import Message, Supplies, perform
from certification.runs.models import Purpose, Run
from certification.runs.sealing import unseal_supplies
from portal.network.policy import origin_of
from portal.sandbox.plain import Plain
from registry.services.addresses import portal_policy
from registry.services.control import clearance
from registry.specifications.reading import Files


def _ignore(*_: Any) -> None:
    return None


@dataclass(frozen=True)
class Plan:
    """The sandbox runs `job(files, options, supplies, *arguments)`.

    `hear` gets each message of a kind that runs do not know, and `answer` each question that the
    job puts with `portal.sandbox.parent.ask`. Both are called in the worker.
    """

    files: Files
    options: Options
    supplies: Supplies
    job: Callable[..., Iterator[Message]] = perform
    arguments: tuple[Any, ...] = ()
    hear: Callable[[str, Any], object] = _ignore
    answer: Callable[[Any], Any] = _ignore
    can_pause: bool = False  # the job wraps one `perform`, and passes on its checkpoints


class Kind:
    """What the runs of one purpose do. As it stands, an audition."""

    is_scheduled = False  # nobody is watching, so it goes to the other queue
    uses_providers_secrets = False  # also where another organisation asks

    def plan(self, run: Run) -> Plan:
        """In the worker. A `ValidationError` makes the run inconclusive, with its message."""
        target = copy(run.service)
        target.endpoint = run.endpoint
        params, inputs, credentials = self._secrets(run)
        options = Options(
            endpoint=run.endpoint,
            policy=clearance(target),
            side_effects=run.side_effects,
            was_reached=bool(run.replayed and run.replayed.run.endpoint == run.endpoint),
            seed=run.seed,
            params=params,
            binding=run.binding or None,
            profile="" if run.replayed else run.profile,
            timeout=settings.CALL_SECONDS,
            max_calls=settings.RUN_CALLS or None,
            max_seconds=settings.RUN_SECONDS,
        )
        supplies = Supplies(inputs, credentials, portal_policy(), run.is_shared)
        case = run.replayed.suite if run.replayed else ""
        added = [each.pair() for each in run.additions.all()]
        return Plan(run.specification.contents(), options, supplies, arguments=(case, added))

    def finish(self, run: Run, report: Plain) -> None:
        """In the transaction that stores the verdict, with the service locked.

        The report of a run that was stopped or never began has only `verdict` and `summary`.
        """

    def _secrets(self, run: Run) -> tuple[dict[str, str], dict[str, str], Plain]:
        service = run.service
        given = unseal_supplies(run.sealed_supplies)
        may_borrow = self.uses_providers_secrets or run.organisation_id == service.provider_id
        if may_borrow and origin_of(run.endpoint) == origin_of(service.endpoint):
            params = service.params | given.get("params", {})
            return params, service.inputs, given.get("credentials") or service.credentials
        return given.get("params", {}), {}, given.get("credentials", {})


class _Certification(Kind):
    uses_providers_secrets = True


Companion = Callable[[Run, Plan], AbstractContextManager[Plan]]

_kinds: dict[str, Kind] = {Purpose.CERTIFICATION: _Certification()}
companions: list[Companion] = []


def register(purpose: str, kind: Kind) -> None:
    _kinds[purpose] = kind


def kind_of(purpose: str) -> Kind:
    return _kinds.get(purpose) or Kind()


def companion(accompany: Companion) -> Companion:
    """Is entered around each sitting of every run, and may give it another plan."""
    companions.append(accompany)
    return accompany
