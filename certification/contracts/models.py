"""Contracts, the monitors that check them and certificates, and what the checks showed."""

from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from certification.certificates.models import Certificate
from certification.contracts.schedules import Schedule
from certification.runs.models import Run
from certification.runs.sealing import unseal_supplies
from portal.accounts.models import Entity, Organisation
from registry.descriptions.formats.agreements.model import DAY, Objective
from registry.services.models import Service
from registry.specifications.models import Specification

RETESTS = Schedule(DAY)


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


class Offer(models.Model):
    """What a provider agrees to in advance."""

    class Policy(models.TextChoices):
        ASK = "ask", "Only under a contract"
        TRIALS = "trials", "Trials are open to all"
        OPEN = "open", "Trials and contracts are open"

    service = models.OneToOneField(Service, models.CASCADE, primary_key=True, related_name="offer")
    policy = models.CharField(max_length=10, choices=Policy, default=Policy.ASK)
    side_effects = models.BooleanField(default=False)
    shortest_interval = models.PositiveIntegerField(default=300)

    def __str__(self) -> str:
        return self.get_policy_display()


class Stage(models.TextChoices):
    DRAFT = "draft"
    PROPOSED = "proposed"
    ACTIVE = "active"
    DECLINED = "declined"
    ENDED = "ended"


class Mode(models.TextChoices):
    SOFT = "soft", "Soft: the chosen fields"
    STRONG = "strong", "Strong: the whole answer"


class Contract(Entity):
    """Its terms are copies, which never change once it is proposed."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="contracts")
    subscriber = models.ForeignKey(Organisation, models.PROTECT, related_name="contracts")
    # Asked to run it for the subscriber. It does so, under its own limits, once it has agreed.
    certifier = models.ForeignKey(Organisation, models.PROTECT, null=True, related_name="mandates")
    is_delegated = models.BooleanField(default=False)
    name = models.CharField(max_length=100)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.DRAFT)
    reason = models.TextField(blank=True)  # for which it was declined or ended

    specification = models.ForeignKey(Specification, models.PROTECT, related_name="contracts")
    binding = models.TextField(blank=True)
    release = models.CharField(max_length=50)  # for which it was drafted
    suites = models.JSONField()  # each one's source, name, text and cases
    levels = models.JSONField(default=list)
    warnings = models.JSONField(default=list)  # of the last import or baseline
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.SOFT)
    on_test_endpoint = models.BooleanField(default=False)
    side_effects = models.BooleanField(default=False)
    interval = models.PositiveIntegerField()
    cron = models.CharField(max_length=100, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")
    starts_on = models.DateField()
    ends_on = models.DateField()  # its last day

    sealed_supplies = models.TextField(blank=True)
    origin = models.TextField()  # the only one to which the supplies are sent

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["stage", "ends_on"]),
            models.Index(fields=["service", "stage", "id"], name="contract_by_service"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("contract", args=[self.id])

    @property
    def objectives(self) -> list[Objective]:
        return [Objective(**each) for each in self.levels]

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.interval, self.cron, self.time_zone)

    @property
    def supplies(self) -> dict[str, Any]:
        """The subscriber's `credentials` and `params`."""
        return unseal_supplies(self.sealed_supplies)

    @property
    def runner(self) -> Organisation:
        return self.certifier if self.certifier and self.is_delegated else self.subscriber

    @property
    def parties(self) -> list[Organisation]:
        return list(dict.fromkeys([self.subscriber, self.service.provider, self.runner]))

    @property
    def is_test_only(self) -> bool:
        return self.on_test_endpoint and bool(self.service.live_endpoint)

    @property
    def is_over(self) -> bool:
        return timezone.now() >= midnight(self.ends_on) + timedelta(days=1)


class Event(Entity):
    """A line of a contract's history, which all its parties see."""

    contract = models.ForeignKey(Contract, models.CASCADE, related_name="events")
    text = models.TextField()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.text


class Monitor(Entity):
    """The schedule of one contract or certificate. Those with one `key` can share a run."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="monitors")
    contract = models.OneToOneField(Contract, models.CASCADE, null=True, related_name="monitor")
    certificate = models.OneToOneField(
        Certificate, models.CASCADE, null=True, related_name="monitor"
    )
    key = models.CharField(max_length=64)
    spread = models.DurationField()
    due_at = models.DateTimeField(null=True, db_index=True)  # none once it has stopped
    missed_since = models.DateTimeField(null=True)  # the start of a gap that is yet to be noted
    outcome = models.CharField(max_length=20, blank=True)  # of its last check

    def __str__(self) -> str:
        return f"Contract: {self.contract}" if self.contract else f"Certificate: {self.certificate}"

    @property
    def subject(self) -> Contract | Certificate:
        subject = self.contract or self.certificate
        assert subject
        return subject

    @property
    def parties(self) -> list[Organisation]:
        return self.contract.parties if self.contract else [self.service.provider]

    @property
    def schedule(self) -> Schedule:
        return self.contract.schedule if self.contract else RETESTS

    @property
    def phase(self) -> int:
        return int(self.key[:7], 16)


class Outcome(models.TextChoices):
    PENDING = "pending"
    PASSED = "passed"
    FAILED = "failed"
    GAP = "gap"  # nothing could be told, and nobody is blamed
    MAINTENANCE = "maintenance"


class Check(Entity):
    """One monitor's own view of a run, which holds nothing of others who shared that run."""

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="checks")
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="checks")
    at = models.DateTimeField(default=timezone.now)
    release = models.CharField(max_length=50)
    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.PENDING)
    summary = models.TextField(blank=True)
    signs = models.JSONField(default=dict)
    reasons = models.JSONField(default=dict)
    failures = models.JSONField(default=list)
    standings = models.JSONField(default=list)
    usage = models.JSONField(default=dict)

    class Meta:
        ordering = ["-at", "id"]
        indexes = [models.Index(fields=["monitor", "-at"]), models.Index(fields=["at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["monitor"], condition=models.Q(outcome="pending"), name="one_pending_check"
            )
        ]

    def __str__(self) -> str:
        return f"Check of {self.at:%-d %B, %H:%M:%S} UTC"

    def get_absolute_url(self) -> str:
        return reverse("check", args=[self.id])


class Rollup(models.Model):
    """The checks of one hour, or of one day once they are old."""

    monitor = models.ForeignKey(Monitor, models.CASCADE, related_name="rollups")
    at = models.DateTimeField()
    is_daily = models.BooleanField(default=False)
    tally = models.JSONField(default=dict)

    class Meta:
        indexes = [models.Index(fields=["is_daily", "at"])]
        constraints = [models.UniqueConstraint(fields=["monitor", "at"], name="rolled_up_once")]

    def __str__(self) -> str:
        return f"Checks from {self.at}"


class Maintenance(Entity):
    """A time that the provider announced, in which nothing is checked or held against it."""

    service = models.ForeignKey(Service, models.CASCADE, related_name="maintenance")
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    reason = models.CharField(max_length=200)

    class Meta:
        ordering = ["starts_at", "id"]

    def __str__(self) -> str:
        return f"{self.starts_at:%-d %B %Y, %H:%M} to {self.ends_at:%-d %B %Y, %H:%M} UTC"


class LiveInterface(models.Model):
    """The WSDL or OpenAPI document that a monitored service serves, as it was last seen."""

    service = models.OneToOneField(
        Service, models.CASCADE, primary_key=True, related_name="live_interface"
    )
    path = models.CharField(max_length=500, blank=True)  # none for the usual place
    digest = models.CharField(max_length=64, blank=True)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.digest
