"""Alerts, who is told of them, and the log of what was sent."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from portal.accounts.models import Entity, Mail, Organisation
from portal.accounts.sealing import unseal
from registry.services.models import Service


class Trouble(models.TextChoices):
    BEHAVIOUR = "behaviour", "Wrong behaviour"
    SLOWNESS = "slowness", "Slowness"
    OUTAGE = "outage", "Outage"
    LEVEL = "level", "Missed service level"


class Alert(Entity):
    """A confirmed breach. It keeps its own evidence, which outlives the check that showed it."""

    service = models.ForeignKey(Service, models.PROTECT, related_name="alerts")
    subject = models.UUIDField(db_index=True)  # the contract or certificate
    subject_name = models.TextField()
    subject_path = models.TextField()
    kind = models.CharField(max_length=20, choices=Trouble)
    reason = models.TextField()
    release = models.CharField(max_length=50)
    failures = models.JSONField(default=list)  # the cases that failed, with their differences
    suspends_at = models.DateTimeField(null=True)  # the end of a certificate's cure period
    resolved_at = models.DateTimeField(null=True)
    resolution = models.TextField(blank=True)

    class Meta:
        ordering = ["-created_at", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["subject", "kind"],
                condition=models.Q(resolved_at=None),
                name="one_open_alert",
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} in {self.service}"

    def get_absolute_url(self) -> str:
        return reverse("alert", args=[self.id])


class Notices(models.Manager["Notice"]):
    def pressing(self) -> models.QuerySet["Notice"]:
        """Those that every page shows."""
        unseen = self.filter(is_open=True, acknowledged_at=None, muted_until__lte=timezone.now())
        return unseen.select_related("alert__service")


class Notice(Entity):
    """An alert in one party's inbox. Each party acknowledges and mutes for itself."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="notices")
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="notices")
    is_open = models.BooleanField(default=True)
    is_withheld = models.BooleanField(default=False)  # it opened while muted, and is yet to be sent
    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.TextField(blank=True)
    muted_until = models.DateTimeField(default=timezone.now)

    objects = Notices()

    class Meta:
        ordering = ["-is_open", "-created_at", "id"]
        indexes = [models.Index(fields=["organisation", "-is_open", "-created_at"])]
        constraints = [models.UniqueConstraint(fields=["alert", "organisation"], name="told_once")]

    def __str__(self) -> str:
        return str(self.alert)

    @property
    def is_muted(self) -> bool:
        return self.muted_until > timezone.now()

    @property
    def state(self) -> str:
        if not self.is_open:
            return "resolved"
        return "muted" if self.is_muted else "acknowledged" if self.acknowledged_at else "open"


class Destination(Entity):
    """Where an organisation's alerts go. A hook's address is a secret, so only `label` is shown."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="destinations")
    channel = models.CharField(max_length=20)
    label = models.TextField()
    sealed = models.TextField()
    confirmed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at", "id"]

    def __str__(self) -> str:
        return self.label

    @property
    def secrets(self) -> dict[str, str]:
        """Its `address`, the `code` that confirms it, and the `key` that signs for it."""
        return dict(unseal(self.sealed))


class Delivery(Entity):
    """One message to one destination: a row of the outbox, and then of the log."""

    class State(models.TextChoices):
        QUEUED = "queued"
        SENT = "sent"
        FAILED = "failed"

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="deliveries")
    destination = models.ForeignKey(
        Destination, models.SET_NULL, null=True, related_name="deliveries"
    )
    label = models.TextField()
    alert = models.ForeignKey(Alert, models.CASCADE, null=True, related_name="deliveries")
    event = models.CharField(max_length=30)
    sealed_message = models.TextField()  # it may hold a code
    mail = models.ForeignKey(Mail, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    failure = models.TextField(blank=True)

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [
            models.Index(fields=["state", "due_at"]),
            models.Index(fields=["organisation", "-created_at", "id"], name="delivery_by_date"),
        ]

    def __str__(self) -> str:
        return f"{self.event} to {self.label}"

    @property
    def progress(self) -> "Delivery | Mail":
        """What knows the state, attempts and failure. Mail has an outbox of its own."""
        return self.mail or self
