"""Queues runs, and says who may see them."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet

from certification.limits.hosts import place_of
from certification.runs.models import AUDITION, AUDITIONS, OPEN, Finding, Run
from certification.runs.purposes import kind_of
from certification.runs.sealing import seal_supplies
from portal.accounts.models import Organisation, User, Viewer
from portal.accounts.organisations import organisations_of
from portal.celery import ring_for
from portal.live import announce
from registry.services.addresses import without_query
from registry.services.models import Service
from registry.specifications.models import Specification

SCHEDULED_QUEUE = "scheduled"
FEW_SHARED = 15_000
RINGS_FOR = 10


def runs_visible_to(viewer: Viewer) -> QuerySet[Run]:
    """Evidence is private to its parties, also once the service is listed."""
    own = organisations_of(viewer)
    is_shared = Exists(Run.readers.through.objects.filter(run=OuterRef("id"), organisation__in=own))
    return _runs().filter(Q(organisation__in=own) | Q(is_shared))


def runs_shared_with(viewer: Viewer) -> QuerySet[Run]:
    """A few are fetched by their ids, or the newest would be sought among everyone's runs."""
    own = organisations_of(viewer)
    shared = Run.readers.through.objects.filter(organisation__in=own).values("run")
    if shared[FEW_SHARED:].exists():
        return Run.objects.filter(readers__in=own)
    return Run.objects.filter(id__in=shared[:FEW_SHARED])


def runs_asked_by(viewer: Viewer) -> QuerySet[Run]:
    """Those that the viewer may cancel."""
    return _runs().filter(organisation__in=organisations_of(viewer))


def providers_runs(viewer: Viewer) -> QuerySet[Run]:
    """Those that the viewer asked for of its own services, and so may replay or give values."""
    return runs_asked_by(viewer).filter(service__provider=F("organisation"))


def auditions_of(service: Service) -> QuerySet[Run]:
    return service.runs.filter(AUDITION)


def enqueue(
    service: Service,
    purpose: str,
    user: User | None = None,
    *,
    organisation: Organisation | None = None,
    subject: UUID | None = None,
    specification: Specification | None = None,
    replayed: Finding | None = None,
    additions: Iterable[tuple[str, bytes]] = (),
    readers: Iterable[Organisation] = (),
    credentials: Mapping[str, Any] | None = None,
    params: Mapping[str, str] | None = None,
    **fields: Any,
) -> Run:
    """Gives the like run that is still open, if any. The caller holds the service's lock.

    `fields` are the run's own, in place of what the service and the purpose say.
    """
    asker = organisation.id if organisation else service.provider_id
    if replayed:
        numbered = replayed.replays.all()
    elif purpose in AUDITIONS:
        numbered = auditions_of(service)
    else:
        numbered = service.runs.filter(purpose=purpose, organisation=asker, subject=subject)
    if run := numbered.filter(OPEN, purpose=purpose).first():
        return run
    supplied = {"credentials": credentials or {}, "params": params or {}}
    run = Run(
        service=service,
        purpose=purpose,
        organisation_id=asker,
        user=user,
        subject=subject,
        replayed=replayed,
        number=numbered.aggregate(last=Max("number", default=0))["last"] + 1,
        specification=specification or service.specification,
        sealed_supplies=seal_supplies(supplied),
        **_claims(service) | {"scheduled": kind_of(purpose).is_scheduled} | fields,
    )
    run.place, run.only_reads = _place(run), _only_reads(run)
    run.save()
    run.readers.add(*readers)
    for name, content in additions:
        run.additions.create(name=name, content=content)
    announce(asker)
    ring(run.scheduled)
    return run


def ring(scheduled: bool, hops: int = 0) -> None:
    """Wakes a worker after commit, to take the fairest run. If this is lost, the sweep rings."""
    queue = SCHEDULED_QUEUE if scheduled else None
    task = "certification.runs.tasks.conduct_next"
    ring_for(task, scheduled, hops, queue=queue, expires=RINGS_FOR)


def _runs() -> QuerySet[Run]:
    return Run.objects.select_related("service")


def _claims(service: Service) -> dict[str, Any]:
    names = ("version_id", "profile", "release", "endpoint", "side_effects", "binding")
    return {name: getattr(service, name) for name in names}


def _only_reads(run: Run) -> bool:
    operations = run.specification.summary["operations"]
    return not run.side_effects or all(each["safe"] for each in operations)


def _place(run: Run) -> str:
    """A transaction must not wait for name servers, so this guesses, and the worker corrects it.

    Only a request has looked the name up already.
    """
    earlier = run.service.runs.filter(endpoint=run.endpoint).values_list("place", flat=True)
    return earlier.first() or (without_query if run.scheduled else place_of)(run.endpoint)
