"""A worker or beat as a process of its own. Imported once Django is set up."""

import os
import socket

from celery.signals import beat_init, worker_ready
from django.conf import settings

from portal import pulse
from portal.celery import app
from portal.preparing import await_migrations


def run_worker() -> int:
    await_migrations()
    worker = app.Worker(
        hostname=f"{os.getpid()}@{socket.gethostname()}",
        quiet=True,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def run_beat() -> int:
    await_migrations()
    app.Beat(quiet=True).run()
    return 0


@worker_ready.connect
@beat_init.connect
def say_ready(**_: object) -> None:
    pulse.write(settings.DATA_DIR)
