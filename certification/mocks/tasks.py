from uuid import UUID

from celery import shared_task

from certification.mocks import measuring


@shared_task
def measure_strength(measurement_id: str) -> None:
    measuring.conduct(UUID(measurement_id))


@shared_task
def sweep() -> None:
    measuring.recover()
