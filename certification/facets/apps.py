from importlib import import_module

from django.apps import AppConfig


class FacetsConfig(AppConfig):
    name = "certification.facets"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
        import_module(f"{self.name}.minimising")
