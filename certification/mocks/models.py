"""A specification's hosted mock, and the measurement of its strength."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from certification.runs.models import State
from portal.accounts.models import Entity
from registry.specifications.models import Specification


def new_token() -> str:
    return secrets.token_hex(16)


class HostedMock(models.Model):
    specification = models.OneToOneField(Specification, models.CASCADE, related_name="mock")
    token = models.CharField(max_length=32, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Mock of {self.specification}"

    @property
    def address(self) -> str:
        return f"{settings.PORTAL_URL}{reverse('mock', args=[self.token])}"


class Measurement(Entity):
    """A finished one has either a `result` or a `failure`."""

    specification = models.OneToOneField(Specification, models.CASCADE, related_name="measurement")
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    lease = models.UUIDField(null=True)  # names the one task that may write to it
    due_at = models.DateTimeField(default=timezone.now)  # when the sweep steps in
    progress = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    failure = models.TextField(blank=True)

    class Meta:
        constraints = [
            # Each keeps a core busy, and must leave the workers free for runs.
            models.UniqueConstraint(
                fields=["state"], condition=models.Q(state="running"), name="one_measurement"
            )
        ]

    def __str__(self) -> str:
        return f"Strength of {self.specification}"
