from uuid import UUID

from celery import shared_task
from celery.signals import worker_shutting_down

from certification.runs import leases
from certification.runs.conduct import conduct, stopping
from portal.periodic import every


@shared_task
def conduct_run(run_id: str) -> None:
    conduct(UUID(run_id))


@every(3)
def sweep() -> None:
    leases.recover()


@worker_shutting_down.connect
def hand_back_runs(**_: object) -> None:
    stopping.set()
