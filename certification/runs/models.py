"""Runs and what they found."""

import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from portal.accounts.models import Entity, Organisation, User
from portal.accounts.sealed_addresses import AddressField
from registry.services.addresses import without_query
from registry.services.models import Service
from registry.specifications.models import File, Specification
from registry.standards.models import Version


class Purpose(models.TextChoices):
    """Other apps add theirs, with `purposes.register`."""

    AUDITION = "audition"  # against the provider's own specification
    PRACTICE = "practice"  # against a body's, in private
    CERTIFICATION = "certification"  # against a body's, for the record
    REPLAY = "replay"


AUDITIONS = ["audition", "practice", "certification"]
AUDITION = models.Q(purpose__in=AUDITIONS)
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
    """One execution against a service. Each service, finding and subject numbers its own."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="runs", db_index=False)
    purpose = models.CharField(max_length=20, default=Purpose.AUDITION)
    # For the app that added the purpose: the id of its row, and what else it wants to remember.
    subject = models.UUIDField(null=True)
    details = models.JSONField(default=dict)
    # Who asked for it, and who else may see it.
    organisation = models.ForeignKey(
        Organisation, models.PROTECT, related_name="runs", db_index=False
    )
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="runs")
    readers = models.ManyToManyField(Organisation, related_name="readable_runs")
    replayed = models.ForeignKey("Finding", models.PROTECT, null=True, related_name="replays")
    number = models.PositiveIntegerField()
    specification = models.ForeignKey(Specification, models.PROTECT, related_name="runs")
    version = models.ForeignKey(Version, models.PROTECT, null=True, related_name="runs")
    profile = models.CharField(max_length=100, blank=True)
    release = models.CharField(max_length=50)
    endpoint = AddressField(max_length=500)
    side_effects = models.BooleanField()
    binding = models.TextField(blank=True)
    seed = models.PositiveIntegerField(default=new_seed)
    sealed_supplies = models.TextField(blank=True)  # the asker's own, until the run has finished

    scheduled = models.BooleanField(default=False)
    place = models.TextField(blank=True)  # the endpoint, however it is spelt
    only_reads = models.BooleanField(default=False)
    keeps_place = models.BooleanField(default=False)  # it has paused, and relies on what it left
    served_at = models.DateTimeField(null=True)  # when a worker last took it
    waits_for = models.TextField(blank=True)
    waits_until = models.DateTimeField(null=True)
    restarts = models.PositiveSmallIntegerField(default=0)  # of a job that cannot pause
    cancelled = models.BooleanField(default=False)

    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    lease = models.UUIDField(null=True)  # names the one task that may write to this run
    due_at = models.DateTimeField(default=timezone.now)  # its next turn, or its lease's end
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
        indexes = [
            models.Index(fields=["state", "due_at"]),
            models.Index(fields=["organisation", "served_at"]),
            models.Index(fields=["organisation", "-created_at"], name="run_by_organisation"),
            models.Index(fields=["service", "-created_at"], name="run_by_service"),
            models.Index(fields=["subject", "-number"], name="run_by_subject"),
            models.Index(fields=["-created_at"], name="run_by_date"),
            models.Index(fields=["purpose", "finished_at"], name="run_by_end"),
            models.Index(
                fields=["version", "service", "number", "id", "finished_at", "verdict", "basis"],
                condition=models.Q(purpose="certification"),
                name="run_for_certification",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["service", "number"], condition=AUDITION, name="run_numbers_differ"
            ),
            models.UniqueConstraint(
                fields=["service", "purpose"], condition=AUDITION & OPEN, name="one_open_run"
            ),
            models.UniqueConstraint(fields=["replayed"], condition=OPEN, name="one_open_replay"),
        ]

    def __str__(self) -> str:
        name = "run" if self.purpose in AUDITIONS else self.purpose
        return f"{name.capitalize()} {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.id])

    @property
    def is_shared(self) -> bool:
        """Whether others than the provider may come to read it."""
        return self.purpose not in (Purpose.AUDITION, Purpose.PRACTICE, Purpose.REPLAY)

    @property
    def shown_endpoint(self) -> str:
        return without_query(self.endpoint) if self.is_shared else self.endpoint


class Checkpoint(models.Model):
    """Where a paused run stood. Sealed, since nothing in it is masked yet."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="checkpoint")
    sealed = models.TextField()

    def __str__(self) -> str:
        return f"Checkpoint of {self.run}"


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
