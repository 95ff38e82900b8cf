from importlib import import_module

from django.apps import AppConfig


class MocksConfig(AppConfig):
    name = "certification.mocks"

    def ready(self) -> None:
        import_module(f"{self.name}.measuring")
        import_module(f"{self.name}.trials")
