from importlib import import_module

from django.apps import AppConfig


class ContractsConfig(AppConfig):
    name = "certification.contracts"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
