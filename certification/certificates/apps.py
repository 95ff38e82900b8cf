from importlib import import_module

from django.apps import AppConfig


class CertificatesConfig(AppConfig):
    name = "certification.certificates"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
