"""What integrators require, and how listed services measure up to it."""

import json
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from certification.engine.selection.applications.results import STEPS
from certification.runs.models import Run, State, Verdict
from certification.runs.sealing import unseal_supplies
from certification.selections.requirement import Requirement
from portal.accounts.models import Entity, Organisation
from registry.services.models import Service
from registry.specifications.models import File, Specification


def claim_of(service: Service) -> str:
    """Changes with anything that could make an earlier result untrue."""
    names = ("specification_id", "profile", "binding", "release", "endpoint", "live_endpoint")
    return sha256(json.dumps([str(getattr(service, each)) for each in names]).encode()).hexdigest()


class Index(models.Model):
    """What ranking needs of a listed specification. Empty, if its files could not be read."""

    specification = models.OneToOneField(
        Specification, models.CASCADE, primary_key=True, related_name="index"
    )
    digest = models.TextField()
    signatures = models.TextField()

    def __str__(self) -> str:
        return f"Index of {self.specification}"


class Application(Entity):
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="applications")
    name = models.TextField()
    description = models.TextField(blank=True)
    paths = models.JSONField()  # of the graph
    drawing = models.TextField(blank=True)
    drawn_states = models.JSONField(null=True)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("application", args=[self.id])

    def contents(self) -> list[tuple[str, bytes]]:
        return [each.pair() for each in self.files.all()]


class ApplicationFile(File):
    application = models.ForeignKey(Application, models.CASCADE, related_name="files")


class Search(Entity):
    """For a required interface, or for the component of an application that has this name."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="searches")
    application = models.ForeignKey(Application, models.CASCADE, null=True, related_name="searches")
    name = models.TextField()
    signatures = models.TextField()
    outline = models.JSONField()  # of its operations, examples and paths
    examples_name = models.TextField(blank=True)
    examples = models.BinaryField(default=b"")
    pattern = models.TextField(blank=True)
    confirm = models.BooleanField(default=False)
    follows = models.BooleanField(default=False)  # it is repeated when the registry changes
    is_due = models.BooleanField(default=False, db_index=True)
    searched_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("search", args=[self.id])

    def requirement(self) -> Requirement:
        if self.application:
            return Requirement(self.application.contents(), component=self.name)
        examples = (self.examples_name, bytes(self.examples)) if self.examples_name else None
        return Requirement([each.pair() for each in self.files.all()], examples, self.pattern)


class SearchFile(File):
    search = models.ForeignKey(Search, models.CASCADE, related_name="files")


class Candidate(Entity):
    """One service in one search. It has no verdict until it is tested, unless it does not match."""

    search = models.ForeignKey(Search, models.CASCADE, related_name="candidates")
    service = models.ForeignKey(Service, models.CASCADE, related_name="candidacies")
    claim = models.CharField(max_length=64)  # that the service made when it was judged
    score = models.FloatField()
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")  # the latest
    obstacle = models.TextField(blank=True)  # to testing it, when that was last tried

    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    step = models.PositiveSmallIntegerField(default=1)
    reason = models.TextField(blank=True)
    selection = models.JSONField()
    is_veiled = models.BooleanField(default=False)
    wrapper = models.JSONField(null=True)  # never shown, since it holds the provider's names
    story = models.JSONField(default=list)
    cases = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    calls = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)  # the mean time of its answers
    tested_at = models.DateTimeField(null=True)
    is_silent = models.BooleanField(default=False)  # at the last look-up

    sealed_supplies = models.TextField(blank=True)  # the integrator's own
    origin = models.TextField(blank=True)  # the only one to which they are sent
    token = models.CharField(max_length=32, unique=True, null=True, blank=True)  # of its adapter

    class Meta:
        ordering = ["-score", "created_at", "id"]
        constraints = [models.UniqueConstraint(fields=["search", "service"], name="ranked_once")]

    def __str__(self) -> str:
        return f"{self.service} for {self.search}"

    def get_absolute_url(self) -> str:
        return reverse("candidate", args=[self.id])

    @property
    def supplies(self) -> dict[str, Any]:
        """The integrator's `credentials` and `params`."""
        return unseal_supplies(self.sealed_supplies)

    @property
    def choices(self) -> list[tuple[str, Any]]:
        """By required operation, in its interface's order, which PostgreSQL's JSON loses."""
        found = self.selection["operations"]
        return [(name, found[name]) for name in self.search.outline["operations"] if name in found]

    @property
    def open_run(self) -> Run | None:
        return self.run if self.run and self.run.state != State.FINISHED else None

    @property
    def is_outdated(self) -> bool:
        return self.claim != claim_of(self.service)

    @property
    def step_name(self) -> str:
        return STEPS[self.step]

    @property
    def adapter_address(self) -> str:
        return settings.PORTAL_URL + reverse("adapter", args=[self.token]) if self.token else ""
