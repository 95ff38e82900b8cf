from django.apps import AppConfig

from portal.celery import app


class PortalConfig(AppConfig):
    name = "portal"

    def ready(self) -> None:
        app.set_default()  # so that every thread queues its tasks on this app
