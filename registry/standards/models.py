"""What standards bodies publish."""

from django.db import models
from django.urls import reverse

from portal.accounts.models import Entity, Organisation
from registry.specifications.models import Specification

CURE_DAYS = 14
LONGEST_CURE = 365


class Standard(Entity):
    """A body's specification through all its versions."""

    body = models.ForeignKey(Organisation, models.PROTECT, related_name="standards")
    name = models.CharField(max_length=100)
    description = models.TextField(max_length=2000, blank=True)
    certifiers = models.ManyToManyField(Organisation, related_name="accepting_standards")
    needs_review = models.BooleanField(default=False)  # or else a pass earns its certificate
    cure_days = models.PositiveSmallIntegerField(default=CURE_DAYS)  # from breach to suspension
    keywords = models.TextField(blank=True)  # case-folded, since SQLite folds only ASCII

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint(fields=["body", "name"], name="named_once")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("standard", args=[self.id])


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
    published_at = models.DateTimeField(null=True)
    notice = models.TextField(max_length=1000, blank=True)  # why it is deprecated or withdrawn

    class Meta:
        ordering = [models.F("published_at").desc(nulls_first=True), "-created_at"]
        constraints = [models.UniqueConstraint(fields=["standard", "number"], name="numbered_once")]

    def __str__(self) -> str:
        return f"{self.standard} {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("version", args=[self.id])

    @property
    def is_draft(self) -> bool:
        return self.stage == Stage.DRAFT
