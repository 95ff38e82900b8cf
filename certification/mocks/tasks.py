from uuid import UUID

from celery import shared_task

from certification.mocks import measuring
from portal.periodic import every


@shared_task
def measure_strength(measurement_id: str) -> None:
    measuring.conduct(UUID(measurement_id))


@every(3)
def sweep() -> None:
    measuring.recover()
