from contextlib import suppress
from threading import Semaphore

from celery import shared_task
from celery.signals import worker_ready, worker_shutting_down
from django.conf import settings
from django.db import Error, connection

from certification.runs import leases
from certification.runs.conduct import conduct_fairest, stopping
from certification.runs.fairness import fairest
from certification.runs.queue import ring
from portal.periodic import every
from portal.sandbox.jobs import warm_up

MOST_HOPS = 6
OWN_SWEEP_SECONDS = 10

# Each queue has slots of its own, and the worker's remaining threads are for short tasks.
_slots = {False: Semaphore(settings.RUNS_AT_ONCE), True: Semaphore(settings.SCHEDULED_AT_ONCE)}


@shared_task
def conduct_next(scheduled: bool, hops: int = 0) -> None:
    if not _slots[scheduled].acquire(blocking=False):
        if hops < MOST_HOPS:
            ring(scheduled, hops + 1)  # another worker may have room
        return
    try:
        # It takes the next run itself, since a ring might reach only workers that are full.
        while conduct_fairest(scheduled):
            if fairest(not scheduled):
                ring(not scheduled)
    finally:
        _slots[scheduled].release()


@every(3)
def sweep() -> None:
    leases.recover()


def keep_sweeping() -> None:
    """In each worker, so that a lost ring or worker strands no run while beat is away."""
    while not stopping.wait(OWN_SWEEP_SECONDS):
        with suppress(Error):  # its presence tells of the database
            leases.recover()
        connection.close()


@worker_ready.connect
def warm_sandbox(**_: object) -> None:
    warm_up()


@worker_shutting_down.connect
def hand_back_runs(**_: object) -> None:
    stopping.set()
