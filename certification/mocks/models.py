"""A specification's hosted mock, its trials, and the measurement of its strength."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse

from certification.jobs.models import Job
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


class Measurement(Job):
    specification = models.OneToOneField(Specification, models.CASCADE, related_name="measurement")

    def __str__(self) -> str:
        return f"Strength of {self.specification}"


class Trial(Job):
    """The tests of a specification, or of one of its profiles, run on its own mock."""

    specification = models.ForeignKey(Specification, models.CASCADE, related_name="trials")
    profile = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Trial of {self.specification}"
