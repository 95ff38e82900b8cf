"""Runs and what they found."""

import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from portal.accounts.models import Entity, Organisation, User
from registry.services.models import Service
from registry.specifications.models import File, Specification
from registry.standards.models import Version


class Purpose(models.TextChoices):
    AUDITION = "audition"  # against the provider's own specification
    PRACTICE = "practice"  # against a body's, in private
    CERTIFICATION = "certification"  # against a body's, for the record
    REPLAY = "replay"


AUDITION = models.Q(purpose__in=["audition", "practice", "certification"])
OPEN = ~models.Q(state="finished")


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"


class Verdict(models.TextChoices):
    PASSED = "passed"
    FAILED = "failed"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


class Run(Entity):
    """An audition, or the replay of a finding. Each service, and each finding, numbers its own."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="runs")
    purpose = models.CharField(max_length=20, choices=Purpose, default=Purpose.AUDITION)
    # Who asked for it, and who else may see it.
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="runs")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="runs")
    readers = models.ManyToManyField(Organisation, related_name="readable_runs")
    replayed = models.ForeignKey("Finding", models.PROTECT, null=True, related_name="replays")
    number = models.PositiveIntegerField()
    specification = models.ForeignKey(Specification, models.PROTECT, related_name="runs")
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="runs")
    profile = models.CharField(max_length=100, blank=True)
    release = models.CharField(max_length=50)
    endpoint = models.CharField(max_length=500)
    side_effects = models.BooleanField()
    binding = models.TextField(blank=True)
    seed = models.PositiveIntegerField(default=new_seed)

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    lease = models.UUIDField(null=True)  # names the one task that may write to this run
    due_at = models.DateTimeField(default=timezone.now)  # when the sweep steps in
    interruptions = models.PositiveSmallIntegerField(default=0)
    progress = models.JSONField(default=dict)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    summary = models.TextField(blank=True)
    basis = models.CharField(max_length=20, blank=True)
    calls = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    strategies = models.JSONField(default=list)
    doubts = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    timings = models.JSONField(default=list)

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [models.Index(fields=["state", "due_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["service", "number"], condition=AUDITION, name="run_numbers_differ"
            ),
            models.UniqueConstraint(
                fields=["service", "purpose"], condition=AUDITION & OPEN, name="one_open_run"
            ),
            models.UniqueConstraint(fields=["replayed"], condition=OPEN, name="one_open_replay"),
            # Two runs on one endpoint would disturb each other, and blame the service.
            models.UniqueConstraint(
                fields=["endpoint"], condition=models.Q(state="running"), name="one_run_at_a_time"
            ),
        ]

    def __str__(self) -> str:
        return f"{'Replay' if self.replayed_id else 'Run'} {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.id])


class Addition(File):
    """A file that the run reads beside its specification's, such as a certifier's suite."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="additions")


class Finding(models.Model):
    """`steps` hold their exchanges. `revision` rises when a shorter reproducer replaces them."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="findings")
    number = models.PositiveIntegerField()
    revision = models.PositiveIntegerField(default=1)
    key = models.CharField(max_length=64)
    check_name = models.TextField()
    level = models.CharField(max_length=10)
    message = models.TextField()
    operation = models.TextField(blank=True)
    requirement = models.TextField(blank=True)
    steps = models.JSONField()
    suite = models.TextField(blank=True)  # a native suite with the one case that shows it
    curl = models.TextField(blank=True)

    class Meta:
        ordering = ["level", "number"]
        constraints = [models.UniqueConstraint(fields=["run", "key"], name="found_once")]

    def __str__(self) -> str:
        return self.message


class CoverageItem(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="coverage")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=30)
    name = models.TextField()
    status = models.CharField(max_length=20)
    requirement = models.TextField(blank=True)
    reason = models.TextField(blank=True)
    mark = models.TextField(blank=True)  # its place on a protocol's diagram
    witness = models.JSONField(null=True)

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.name
