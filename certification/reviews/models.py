"""Applications for certification, and what certifiers bring to them."""

from django.db import models
from django.urls import reverse

from certification.certificates.models import Certificate
from certification.runs.models import Run, Verdict
from portal.accounts.models import Entity, Organisation
from registry.services.models import Service
from registry.specifications.models import File
from registry.standards.models import Version


class Material(Entity):
    """A specification, suite or protocol in a certifier's library. Its files never change."""

    owner = models.ForeignKey(Organisation, models.PROTECT, related_name="materials")
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=20)
    digest = models.CharField(max_length=64)
    contents = models.TextField()  # in words, such as "1 suite with 3 cases"
    is_shelved = models.BooleanField(default=True)  # past reviews keep what leaves the library

    class Meta:
        ordering = ["name", "id"]
        constraints = [models.UniqueConstraint(fields=["owner", "digest"], name="shelved_once")]

    def __str__(self) -> str:
        return self.name

    def pairs(self) -> list[tuple[str, bytes]]:
        return [file.pair() for file in self.files.order_by("name")]


class MaterialFile(File):
    material = models.ForeignKey(Material, models.CASCADE, related_name="files")


class Stage(models.TextChoices):
    TESTING = "testing", "Being tested"
    READY = "ready", "Awaits a decision"
    ASKED = "asked", "Awaits an answer"
    APPROVED = "approved"
    REJECTED = "rejected"
    CLOSED = "closed"  # without a decision


OPEN = ("testing", "ready", "asked")


class Review(Entity):
    """One application, about one claim. `revision` rises when its evidence or waivers change."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="reviews")
    version = models.ForeignKey(Version, models.PROTECT, related_name="reviews")
    certifier = models.ForeignKey(Organisation, models.PROTECT, null=True, related_name="reviews")
    # The certifier, or where automatic issue names none, each that the body accepts.
    readers = models.ManyToManyField(Organisation, related_name="readable_reviews")
    is_automatic = models.BooleanField()
    materials = models.ManyToManyField(Material, related_name="reviews")
    stage = models.CharField(max_length=20, choices=Stage, default=Stage.TESTING)
    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)  # of its worst run
    concerns = models.TextField(blank=True)  # why it needs thought; a routine one has none
    revision = models.PositiveIntegerField(default=0)
    reason = models.TextField(blank=True)
    decided_by = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True)
    certificate = models.OneToOneField(Certificate, models.PROTECT, null=True)

    class Meta:
        ordering = ["-created_at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["service"], condition=models.Q(stage__in=OPEN), name="one_open_review"
            )
        ]

    def __str__(self) -> str:
        return f"{self.service} against {self.version}"

    def get_absolute_url(self) -> str:
        return reverse("review", args=[self.id])

    @property
    def is_open(self) -> bool:
        return self.stage in OPEN


class Attempt(models.Model):
    """A run of the body's specification, or of one `material`. A decision rests on the current."""

    run = models.OneToOneField(Run, models.PROTECT, primary_key=True, related_name="attempt")
    review = models.ForeignKey(Review, models.PROTECT, related_name="attempts")
    material = models.ForeignKey(Material, models.PROTECT, null=True, related_name="attempts")
    is_current = models.BooleanField(default=True)

    class Meta:
        ordering = ["run__created_at"]

    def __str__(self) -> str:
        return str(self.run)


class Waiver(Entity):
    """About one point of one run, so it lapses when that is run again."""

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="waivers")
    point = models.CharField(max_length=16)
    reason = models.TextField()
    author = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "point"], name="waived_once")]

    def __str__(self) -> str:
        return self.reason


class Message(Entity):
    review = models.ForeignKey(Review, models.PROTECT, related_name="messages")
    organisation = models.ForeignKey(Organisation, models.PROTECT)
    author = models.TextField()
    is_question = models.BooleanField()  # the certifier's, where the provider's is an answer
    text = models.TextField()

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.text
