"""The Celery app: `celery -A portal worker`, `celery -A portal beat`."""

import os

from celery import Celery
from kombu.transport.virtual import Channel

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")

# A lost message is rung again. Putting one back as Redis goes away would crash the worker.
Channel.do_restore = False

app = Celery("audition")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
