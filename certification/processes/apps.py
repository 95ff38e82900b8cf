from importlib import import_module

from django.apps import AppConfig


class ProcessesConfig(AppConfig):
    name = "certification.processes"

    def ready(self) -> None:
        import_module(f"{self.name}.testing")
