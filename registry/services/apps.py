from importlib import import_module

from django.apps import AppConfig


class ServicesConfig(AppConfig):
    name = "registry.services"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
