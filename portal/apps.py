from django.apps import AppConfig
from django.core import checks

from portal.celery import app
from portal.runtime.safety import check_production


class PortalConfig(AppConfig):
    name = "portal"

    def ready(self) -> None:
        app.set_default()  # so that every thread queues its tasks on this app
        checks.register(check_production, checks.Tags.security, deploy=True)
