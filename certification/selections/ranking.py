"""Ranks the listed services from their stored signatures."""

from uuid import UUID

from django.core.exceptions import ValidationError

from certification.engine.selection.ranking import Ranked, rank
from certification.engine.selection.signatures import restored
from certification.selections import reading
from certification.selections.access import searchable
from certification.selections.models import Index
from certification.selections.sandboxing import worked_out
from portal.accounts.models import Organisation
from registry.services.listing import listed
from registry.services.models import Service
from registry.specifications.models import Specification

MOST_CANDIDATES = 20
INDEXED_AT_A_TIME = 20
UNREADABLE = {"digest": "", "signatures": "[]"}


def index_newly_listed() -> None:
    """A task keeps up with the directory, so a search seldom finds any left to do."""
    missing = Specification.objects.filter(id__in=listed().values("specification"), index=None)
    for each in missing.only("id").order_by("-created_at")[:INDEXED_AT_A_TIME]:
        try:
            found = worked_out("Indexing", reading.index_of, each.contents())
        except ValidationError:
            found = UNREADABLE
        Index.objects.get_or_create(specification=each, defaults=found)


def ranked(organisation: Organisation, required: str) -> list[Ranked[UUID]]:
    """The best first, by the id of the service. `required` is stored signatures."""
    index_newly_listed()
    indexed = searchable(organisation).filter(specification__index__isnull=False).order_by()
    digests = indexed.values_list("id", "specification__index__digest")
    return rank(restored(required), digests.iterator(), signatures_of, MOST_CANDIDATES)


def signatures_of(service_ids: list[UUID]) -> dict[UUID, str]:
    services = Service.objects.filter(id__in=service_ids, specification__index__isnull=False)
    return dict(services.values_list("id", "specification__index__signatures"))
