"""Ranks the listed services from their stored signatures."""

from uuid import UUID

from django.core.exceptions import ValidationError

from certification.engine.selection.ranking import rank
from certification.engine.selection.signatures import restored
from certification.jobs.sandboxing import worked_out
from certification.selections import reading
from certification.selections.access import searchable
from certification.selections.models import Index
from portal.accounts.models import Organisation
from portal.sandbox.turns import Busy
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
        except Busy:
            return
        except ValidationError:
            found = UNREADABLE
        Index.objects.get_or_create(specification=each, defaults=found)


def ranked(organisation: Organisation, required: str) -> dict[UUID, float]:
    """Scores by service, the best first. Any room left goes to the nearest that match nothing.

    `required` is stored signatures.
    """
    nearest: list[UUID] = []

    def load(service_ids: list[UUID]) -> dict[UUID, str]:
        nearest.extend(service_ids)
        return signatures_of(service_ids)

    index_newly_listed()
    indexed = searchable(organisation).filter(specification__index__isnull=False).order_by()
    digests = indexed.values_list("id", "specification__index__digest").iterator()
    scores = {e.key: e.score for e in rank(restored(required), digests, load, MOST_CANDIDATES)}
    misses = [each for each in nearest if each not in scores]
    return scores | dict.fromkeys(misses[: MOST_CANDIDATES - len(scores)], 0)


def signatures_of(service_ids: list[UUID]) -> dict[UUID, str]:
    services = Service.objects.filter(id__in=service_ids, specification__index__isnull=False)
    return dict(services.values_list("id", "specification__index__signatures"))
