"""Fills the portal's database with listed services, and the index that ranking reads."""

from django.db import connection, transaction

from benchmarks.mutations import mutated
from certification.engine.selection.ranking import digest_of
from certification.engine.selection.signatures import stored
from certification.selections.models import Index
from portal.accounts.models import Organisation
from registry.services.models import Service, Status
from registry.specifications.models import Specification

BATCH = 500


def populate(originals, size, random):
    """Gives an organisation that provides none of them."""
    provider, asker = Organisation.objects.bulk_create(Organisation(name=each) for each in "AB")
    for start in range(0, size, BATCH):
        numbers = range(start, min(start + BATCH, size))
        rows = [_rows(provider, n, mutated(originals[n % len(originals)], random)) for n in numbers]
        with transaction.atomic():
            for column in zip(*rows, strict=True):
                type(column[0]).objects.bulk_create(column)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    return asker


def _rows(provider, number, mutations):
    offered, name = [each for each, _ in mutations], f"Service {number}"
    specification = Specification(owner=provider, name=name, digest=str(number), summary={})
    index = Index(
        specification=specification, digest=digest_of(offered), signatures=stored(offered)
    )
    listing = {"status": Status.LISTED, "public_files": True}
    return (
        specification,
        index,
        Service(provider=provider, name=name, specification=specification, **listing),
    )
