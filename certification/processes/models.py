"""An organisation's processes, with their versions, partners, cases and jobs."""

from typing import Any

from django.db import models
from django.urls import reverse

from certification.jobs.models import Job
from certification.runs.models import Verdict
from portal.accounts.models import Entity, Organisation, User
from portal.accounts.sealed_addresses import AddressField
from portal.accounts.sealing import unseal
from registry.services.models import Service
from registry.specifications.models import File


class Process(Entity):
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="processes")
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("process", args=[self.id])

    @property
    def latest(self) -> "ProcessVersion":
        return self.versions.latest("number")


class ProcessVersion(Entity):
    """Its files never change. A case's rules of applicability name it by its `number`."""

    process = models.ForeignKey(Process, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    note = models.CharField(max_length=200, blank=True)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    digest = models.CharField(max_length=64)
    summary = models.JSONField()
    drawing = models.TextField(blank=True)  # none for a process too large to draw
    changes = models.JSONField(null=True)  # since the version before

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["process", "number"], name="one_process_version")
        ]

    def __str__(self) -> str:
        return f"{self.process}, version {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("process_version", args=[self.id])

    def contents(self) -> list[tuple[str, bytes]]:
        return [file.pair() for file in self.files.order_by("id")]

    @property
    def earlier(self) -> "ProcessVersion | None":
        return self.process.versions.filter(number__lt=self.number).first()


class ProcessFile(File):
    version = models.ForeignKey(ProcessVersion, models.CASCADE, related_name="files")


class Mode(models.TextChoices):
    ISOLATED = "isolated"
    MOCKED = "mocked"
    LIVE = "live"


class Partner(models.Model):
    """A link without a row is isolated. A live one has either an `address` or a `service`."""

    process = models.ForeignKey(Process, models.CASCADE, related_name="partners")
    link = models.TextField()
    mode = models.CharField(max_length=20, choices=Mode, default=Mode.ISOLATED)
    address = AddressField(max_length=500, blank=True)
    side_effects = models.BooleanField(default=False)  # the address is declared safe for them
    service = models.ForeignKey(Service, models.PROTECT, null=True, related_name="+")
    sealed_params = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["process", "link"], name="one_partner")]

    def __str__(self) -> str:
        return self.link

    @property
    def params(self) -> dict[str, str]:
        return unseal(self.sealed_params) if self.sealed_params else {}


class Isolation(models.Model):
    """What stands in for an invoke or a receive in the transformed process."""

    version = models.ForeignKey(ProcessVersion, models.CASCADE, related_name="isolations")
    activity = models.TextField()
    values = models.TextField(blank=True)  # YAML, laid over generated ones
    fault = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["version", "activity"], name="one_isolation")
        ]

    def __str__(self) -> str:
        return self.activity


class Case(Entity):
    """The `text` is the case, and the rest is read from it."""

    process = models.ForeignKey(Process, models.CASCADE, related_name="cases")
    made_for = models.ForeignKey(ProcessVersion, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()  # its place in the repository
    name = models.CharField(max_length=300)
    type = models.PositiveSmallIntegerField()
    text = models.TextField()
    data = models.JSONField()
    edited_at = models.DateTimeField(null=True)
    edited_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["number", "id"]
        constraints = [models.UniqueConstraint(fields=["process", "name"], name="one_case_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("process_case", args=[self.id])


class Action(models.TextChoices):
    ANALYSE = "analyse", "Analysis of paths"
    GENERATE = "generate", "Generation of cases"
    RUN = "run", "Run of cases"
    INJECT = "inject", "Injection"


class ProcessJob(Job):
    version = models.ForeignKey(ProcessVersion, models.CASCADE, related_name="jobs")
    action = models.CharField(max_length=20, choices=Action)
    arguments: "models.JSONField[dict[str, Any]]" = models.JSONField(default=dict)
    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    summary = models.TextField(blank=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.get_action_display()

    def get_absolute_url(self) -> str:
        return reverse("process_job", args=[self.id])

    @property
    def status(self) -> str:
        """One word for a badge."""
        if self.failure:
            return "cancelled" if self.cancelled else "stopped"
        return self.verdict or self.state


class Result(models.Model):
    """How one case went in one job. A case's results are its history."""

    job = models.ForeignKey(ProcessJob, models.CASCADE, related_name="results")
    case = models.ForeignKey(Case, models.SET_NULL, null=True, related_name="results")
    number = models.PositiveIntegerField()  # failures come first
    status = models.CharField(max_length=20)
    details = models.JSONField()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.details['case']}: {self.status}"
