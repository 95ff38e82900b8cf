from importlib import import_module

from django.apps import AppConfig


class RunsConfig(AppConfig):
    name = "certification.runs"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
