"""What standards bodies publish."""

from django.db import models

from portal.accounts.models import Entity, Organisation
from registry.specifications.models import Specification


class Standard(Entity):
    """A body's specification through all its versions."""

    body = models.ForeignKey(Organisation, models.PROTECT, related_name="standards")
    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True)
    certifiers = models.ManyToManyField(Organisation, related_name="accepting_standards")
    needs_review = models.BooleanField(default=False)  # or else a pass earns its certificate
    cure_days = models.PositiveSmallIntegerField(default=14)  # from a breach to its suspension

    def __str__(self) -> str:
        return self.name


class Stage(models.TextChoices):
    DRAFT = "draft"
    PUBLISHED = "published"
    DEPRECATED = "deprecated"
    WITHDRAWN = "withdrawn"


class Version(Entity):
    """Only a draft's number and specification change."""

    standard = models.ForeignKey(Standard, models.PROTECT, related_name="versions")
    number = models.CharField(max_length=50)
    specification = models.ForeignKey(Specification, models.PROTECT, related_name="versions")
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.DRAFT)

    def __str__(self) -> str:
        return f"{self.standard} {self.number}"
