"""One search across services, specifications and certificates."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from certification.certificates.checking import ids_in
from certification.certificates.models import Certificate
from certification.certificates.oversight import overseen_by
from portal.accounts.models import Viewer
from portal.accounts.organisations import organisations_of
from registry.services import listing
from registry.services.models import Service, Status
from registry.standards import catalogue
from registry.standards.models import Standard

KINDS = ("services", "specifications", "certificates")


def find(viewer: Viewer, query: str) -> dict[str, QuerySet[Any]]:
    """By kind, what the viewer may see. An id, or an address with one, finds its own row."""
    if not (words := query.replace("\0", " ").split()[: listing.MOST_WORDS]):
        nothing = (model.objects.none() for model in (Service, Standard, Certificate))
        return dict(zip(KINDS, nothing, strict=True))
    services, standards = listing.visible_to(viewer), catalogue.standards_visible_to(viewer)
    if ids := ids_in(query):
        services, standards = services.filter(id__in=ids), standards.filter(id__in=ids)
        certificates = Certificate.objects.filter(Q(id__in=ids) | Q(service__in=ids))
    else:
        services, standards = listing.search(services, query), _named(standards, viewer, words)
        certificates = _certificates(viewer, query)
    found = services, catalogue.with_versions(standards, viewer), certificates
    return dict(zip(KINDS, found, strict=True))


def _named(standards: QuerySet[Standard], viewer: Viewer, words: list[str]) -> QuerySet[Standard]:
    """A word may also be the number of a version."""
    versions = catalogue.versions_visible_to(viewer).filter(standard=OuterRef("id"))
    for word in words:
        is_number = Exists(versions.filter(number__iexact=word))
        standards = standards.filter(Q(keywords__contains=word.casefold()) | Q(is_number))
    return standards


def _certificates(viewer: Viewer, query: str) -> QuerySet[Certificate]:
    """All are public, but the words of a service that is not listed are not."""
    is_visible = Q(service__status=Status.LISTED) | Q(
        service__provider__in=organisations_of(viewer)
    )
    is_overseen = Exists(overseen_by(viewer).filter(id=OuterRef("id")))
    named = listing.search(Service.objects.all(), query)
    return Certificate.objects.filter(is_visible | is_overseen, service__in=named)
