"""The suites that are stored with a service."""

from django.db import models

from portal.accounts.models import Entity, Organisation
from registry.services.models import Service


class StoredSuite(Entity):
    service = models.ForeignKey(Service, models.PROTECT, related_name="suites")
    owner = models.ForeignKey(Organisation, models.PROTECT, related_name="suites")
    name = models.CharField(max_length=100)
    text = models.TextField()  # native YAML
    release = models.CharField(max_length=50)  # on which it was acquired
    is_shared = models.BooleanField(default=False)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.name


def usable_suites(service: Service, organisation: Organisation) -> models.QuerySet[StoredSuite]:
    """The organisation's own, and those that others share."""
    usable = models.Q(is_shared=True) | models.Q(owner=organisation)
    return service.suites.filter(usable).select_related("owner")
