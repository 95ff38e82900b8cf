from celery import shared_task

from certification.jobs import queue
from certification.jobs.conduct import conduct
from portal.periodic import every


@shared_task
def conduct_next() -> None:
    if job_id := queue.fairest():
        conduct(job_id)


@every(queue.RING_SECONDS)
def sweep() -> None:
    queue.recover()
