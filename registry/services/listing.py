"""Who may see which service, and what the directory lists."""

from typing import TypeVar

from django.db.models import Q, QuerySet

from portal.accounts.models import Viewer
from portal.accounts.organisations import organisations_of
from registry.services.models import Service, Status
from registry.standards.models import Standard

MOST_WORDS = 10

Row = TypeVar("Row", Service, Standard)


def listed() -> QuerySet[Service]:
    return _services().filter(status=Status.LISTED)


def provided_by(viewer: Viewer) -> QuerySet[Service]:
    return _services().filter(provider__in=organisations_of(viewer))


def owned_by(viewer: Viewer) -> QuerySet[Service]:
    """Those that the viewer may act on, which a retired one is not."""
    return provided_by(viewer).exclude(status=Status.RETIRED)


def visible_to(viewer: Viewer) -> QuerySet[Service]:
    return _services().filter(Q(status=Status.LISTED) | Q(provider__in=organisations_of(viewer)))


def search(rows: QuerySet[Row], query: str) -> QuerySet[Row]:
    """Those whose keywords hold every word."""
    for word in query.replace("\0", " ").casefold().split()[:MOST_WORDS]:
        rows = rows.filter(keywords__contains=word[:200])
    return rows


def keywords_of(service: Service) -> str:
    specification = service.specification
    texts = [service.name, service.provider.name, service.description, specification.name]
    if version := service.version:
        texts += [str(version), version.standard.body.name, service.profile]
    if service.has_open_files:  # or else a search would give the names away
        texts += (each["name"] for each in specification.offered(service.profile))
    return " ".join(texts).casefold()


def keywords_of_standard(standard: Standard) -> str:
    return f"{standard.name} {standard.description} {standard.body}".casefold()


def locked(service: Service) -> Service:
    """The service as it is now, held until the transaction ends. Always the first lock taken."""
    return Service.objects.select_for_update().get(id=service.id)


def set_status(service: Service, status: Status) -> None:
    if service.status != Status.RETIRED:
        service.status = status
        service.save(update_fields=["status"])


def _services() -> QuerySet[Service]:
    return Service.objects.select_related("provider", "specification", "version__standard__body")
