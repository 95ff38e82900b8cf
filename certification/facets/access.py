"""Who may see which part of a facet, and where an organisation's calls may go."""

from typing import Any, TypeVar

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from certification.contracts import consent
from certification.facets.models import Assertions, Comparison, Recording, StoredSuite
from portal.accounts.models import Organisation, Viewer
from portal.accounts.organisations import organisations_of
from registry.services.control import clearance
from registry.services.listing import visible_to
from registry.services.models import Service
from registry.specifications.reading import Files
from registry.uddi.overview import files_for

Row = TypeVar("Row", StoredSuite, Assertions)


def parts_visible_to(viewer: Viewer, model: type[Row]) -> QuerySet[Row]:
    shared = Q(Exists(visible_to(viewer).filter(id=OuterRef("service"))), is_shared=True)
    rows = model.objects.filter(shared | Q(owner__in=organisations_of(viewer)))
    return rows.select_related("owner", "service")


def parts_owned_by(viewer: Viewer, model: type[Row]) -> QuerySet[Row]:
    return parts_visible_to(viewer, model).filter(owner__in=organisations_of(viewer))


def recordings_of(viewer: Viewer) -> QuerySet[Recording]:
    own = Recording.objects.filter(organisation__in=organisations_of(viewer))
    return own.select_related("service", "run")


def comparisons_visible_to(viewer: Viewer) -> QuerySet[Comparison]:
    """The viewer's own, and those that a provider made of the suites that it publishes."""
    by_provider = Q(organisation=F("suite__service__provider"), suite__owner=F("organisation"))
    return Comparison.objects.filter(
        by_provider | Q(organisation__in=organisations_of(viewer)),
        suite__in=parts_visible_to(viewer, StoredSuite),
    )


def readable_files(viewer: Viewer, service: Service) -> Files:
    """Of the service's specification. None, where they are private."""
    return files_for(viewer, service.specification)


def aim(service: Service, organisation: Organisation) -> dict[str, Any]:
    """A run's `endpoint` and `side_effects`. Raises `ValidationError` without consent or proof."""
    consent.require(service, organisation)
    own = {"endpoint": service.endpoint, "side_effects": service.side_effects}
    target: dict[str, Any] = (
        own if organisation.id == service.provider_id else consent.target(service)
    )
    clearance(consent.at(service, target["endpoint"]))
    return target
