"""Measures a specification's strength in the background."""

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.jobs import queue
from certification.jobs.conduct import MOST_SECONDS, Kind, Messages, Sitting, register
from certification.mocks.job import measure
from certification.mocks.models import Measurement
from portal.sandbox.jobs import stream
from registry.specifications.models import Specification


def measurement_of(specification: Specification) -> Measurement | None:
    return Measurement.objects.filter(specification=specification).first()


@transaction.atomic
def request_measurement(specification: Specification) -> Measurement:
    """It is seeded and the files never change, so only a failed one is made again."""
    if not (specification.summary["protocols"] or specification.summary["suites"]):
        raise ValidationError("An interface alone has no strength. Add a protocol or a suite.")
    Specification.objects.select_for_update().only("id").get(id=specification.id)
    Measurement.objects.filter(specification=specification).exclude(failure="").delete()
    return measurement_of(specification) or queue.enqueue(
        Measurement(specification=specification, organisation=specification.owner)
    )


def _begin(sitting: Sitting) -> Messages:
    return stream(measure, sitting.job.specification.contents(), seconds=MOST_SECONDS)


register(Measurement, Kind(_begin))
