from importlib import import_module

from django.apps import AppConfig


class UddiConfig(AppConfig):
    name = "registry.uddi"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
