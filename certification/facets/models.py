"""The suites and QoS assertions that are stored with a service, and what is made of them."""

from hashlib import sha256

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from certification.jobs.models import Job
from certification.runs.models import Run
from portal.accounts.models import Entity, Organisation, User
from registry.services.models import Service


class Part(Entity):
    """A part of a facet. Until it is shared, only its owner knows of it."""

    service: "models.ForeignKey[Service, Service]"
    owner: "models.ForeignKey[Organisation, Organisation]"
    name = models.CharField(max_length=100)
    text = models.TextField()  # native YAML
    release = models.CharField(max_length=50)  # on which it was acquired
    is_shared = models.BooleanField(default=False)
    strategy = models.CharField(max_length=200, blank=True)
    tool = models.CharField(max_length=200, blank=True)
    coverage = models.CharField(max_length=200, blank=True)
    summary = models.JSONField(default=dict)  # of the text, so that no page has to read it
    notes = models.JSONField(default=list)  # on how it was made, for its owner

    class Meta:
        abstract = True
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def digest(self) -> str:
        return sha256(self.text.encode()).hexdigest()


class StoredSuite(Part):
    service = models.ForeignKey(Service, models.PROTECT, related_name="suites")
    owner = models.ForeignKey(Organisation, models.PROTECT, related_name="suites")

    def get_absolute_url(self) -> str:
        return reverse("suite:page", args=[self.id])


class Assertions(Part):
    service = models.ForeignKey(Service, models.PROTECT, related_name="assertions")
    owner = models.ForeignKey(Organisation, models.PROTECT, related_name="assertions")

    def get_absolute_url(self) -> str:
        return reverse("assertions:page", args=[self.id])


Stored = StoredSuite | Assertions


class Minimising(Job):
    suite = models.ForeignKey(StoredSuite, models.CASCADE, related_name="minimisings")
    most_calls = models.PositiveIntegerField(null=True)
    made = models.ForeignKey(StoredSuite, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Minimising {self.suite}"


class Recording(Entity):
    """One with a `token` takes a client's calls first. Then its run makes the suite."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="recordings")
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="recordings")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="recordings")
    name = models.CharField(max_length=100)
    token = models.CharField(max_length=32, blank=True, db_index=True)
    listens_until = models.DateTimeField(null=True, db_index=True)  # none once it has closed
    calls = models.PositiveIntegerField(default=0)  # that came to the proxy
    size = models.PositiveIntegerField(default=0)  # of their passages
    refusal = models.TextField(blank=True)  # the last one
    ending = models.TextField(blank=True)  # why it closed without a run
    run = models.OneToOneField(Run, models.SET_NULL, null=True, related_name="recording")
    suite = models.ForeignKey(StoredSuite, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("recording", args=[self.id])

    @property
    def address(self) -> str:
        if not (self.listens_until and self.listens_until > timezone.now()):
            return ""
        return f"{settings.PORTAL_URL}{reverse('recording_proxy', args=[self.token])}"

    @property
    def state(self) -> str:
        if self.run:
            return self.run.state
        return "listening" if self.listens_until else "discarded"


class KeptPassage(models.Model):
    """Holds the client's secrets, so it is sealed, and goes when its recording ends."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="passages")
    operation = models.TextField()
    status = models.PositiveSmallIntegerField()
    sealed = models.TextField()

    def __str__(self) -> str:
        return self.operation


class Comparison(Entity):
    """A cell of the matrix: how one suite fared on one release, when `organisation` ran it."""

    suite = models.ForeignKey(StoredSuite, models.CASCADE, related_name="comparisons")
    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="comparisons")
    release = models.CharField(max_length=50)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="comparisons")
    digest = models.CharField(max_length=64)  # of the suite's text at the time
    cases = models.PositiveIntegerField()
    strong = models.PositiveIntegerField()
    soft = models.PositiveIntegerField()
    untested = models.PositiveIntegerField()
    failures = models.JSONField(default=list)

    class Meta:
        ordering = ["created_at", "id"]
        constraints = [
            models.UniqueConstraint(fields=["suite", "organisation", "release"], name="one_cell")
        ]

    def __str__(self) -> str:
        return f"{self.suite} on release {self.release}"

    def get_absolute_url(self) -> str:
        return reverse("comparison", args=[self.id])


def usable_suites(service: Service, organisation: Organisation) -> models.QuerySet[StoredSuite]:
    """The organisation's own, and those that others share."""
    return service.suites.filter(_usable_by(organisation)).select_related("owner")


def usable_assertions(service: Service, organisation: Organisation) -> models.QuerySet[Assertions]:
    return service.assertions.filter(_usable_by(organisation)).select_related("owner")


def _usable_by(organisation: Organisation) -> models.Q:
    return models.Q(is_shared=True) | models.Q(owner=organisation)
