"""Who may see which service, and what the directory lists."""

from django.db.models import Q, QuerySet

from portal.accounts.models import Viewer
from portal.accounts.organisations import organisations_of
from registry.services.models import Service, Status

MOST_WORDS = 10


def listed() -> QuerySet[Service]:
    return _services().filter(status=Status.LISTED)


def owned_by(viewer: Viewer) -> QuerySet[Service]:
    """Those that the viewer may act on, which a retired one is not."""
    return _services().filter(provider__in=organisations_of(viewer)).exclude(status=Status.RETIRED)


def visible_to(viewer: Viewer) -> QuerySet[Service]:
    return _services().filter(Q(status=Status.LISTED) | Q(provider__in=organisations_of(viewer)))


def with_open_files(viewer: Viewer) -> QuerySet[Service]:
    """Those whose specification the viewer may read. A body's is public, a provider's private."""
    is_public = Q(public_files=True) | Q(version__isnull=False)
    return visible_to(viewer).filter(is_public | Q(provider__in=organisations_of(viewer)))


def search(services: QuerySet[Service], query: str) -> QuerySet[Service]:
    """Those whose name, provider, description, specification or operations hold every word."""
    for word in query.replace("\0", " ").casefold().split()[:MOST_WORDS]:
        services = services.filter(keywords__contains=word[:200])
    return services


def keywords_of(service: Service) -> str:
    specification = service.specification
    texts = [service.name, service.provider.name, service.description, specification.name]
    if version := service.version:
        texts += [str(version), version.standard.body.name, service.profile]
    if version or service.public_files:  # or else a search would give the names away
        texts += (each["name"] for each in specification.summary["operations"])
    return " ".join(texts).casefold()


def locked(service: Service) -> Service:
    """The service as it is now, held until the transaction ends. Always the first lock taken."""
    return Service.objects.select_for_update().get(id=service.id)


def set_status(service: Service, status: Status) -> None:
    if service.status != Status.RETIRED:
        service.status = status
        service.save(update_fields=["status"])


def _services() -> QuerySet[Service]:
    return Service.objects.select_related("provider", "specification", "version__standard__body")
