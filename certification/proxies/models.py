"""What a service depends on, and whose calls a provider lets through."""

from django.db import models

from certification.runs.models import Run
from portal.accounts.models import Entity
from registry.services.models import Service
from registry.standards.models import Version

Target = Service | Version


class Dependency(Entity):
    """On either another service or a version of a body's specification."""

    service = models.ForeignKey(Service, models.CASCADE, related_name="dependencies")
    on_service = models.ForeignKey(Service, models.CASCADE, null=True, related_name="dependants")
    on_version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="dependants")
    is_named = models.BooleanField(default=False)  # by the provider, on the service's page
    is_stubbed = models.BooleanField(default=False)  # its provider wants only the mock to answer
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")  # that last used it
    memories = models.TextField(blank=True)  # of its proxy

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.UniqueConstraint(fields=["service", "on_service"], name="depends_once"),
            models.UniqueConstraint(
                fields=["service", "on_version"], name="depends_once_on_version"
            ),
        ]

    @property
    def target(self) -> Target:
        target = self.on_service or self.on_version
        assert target
        return target


class Consent(Entity):
    """Other providers' auditions may reach this service through their proxies."""

    service = models.OneToOneField(Service, models.CASCADE, related_name="forwarding_consent")
