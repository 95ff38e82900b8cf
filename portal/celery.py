"""The Celery app, which is only a doorbell: what there is to do stands in the database."""

import os
from typing import Any

from celery import Celery
from django.db import transaction
from kombu.transport.virtual import Channel

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")

# A lost message is rung again. Putting one back as Redis goes away would crash the worker.
Channel.do_restore = False

app = Celery("audition")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


def ring_for(task: str, *arguments: object, **options: Any) -> None:
    """Wakes a worker after commit. If this is lost, a periodic task rings again."""
    transaction.on_commit(
        lambda: app.send_task(task, arguments, retry=False, **options), robust=True
    )
