from importlib import import_module

from django.apps import AppConfig


class ProxiesConfig(AppConfig):
    name = "certification.proxies"

    def ready(self) -> None:
        import_module(f"{self.name}.accompanying")
