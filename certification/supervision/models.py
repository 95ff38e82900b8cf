"""The portal's own processes."""

from django.db import models
from django.utils import timezone

from portal.telemetry.pulse import SILENT_SECONDS


class Role(models.TextChoices):
    WEB = "web", "Web server"
    WORKER = "worker"
    BEAT = "beat"
    EMBEDDED = "embedded", "Web server, worker and beat"


class Presence(models.Model):
    """What a process last said of itself."""

    name = models.CharField(primary_key=True, max_length=300)  # its host and process id
    role = models.CharField(max_length=10, choices=Role)
    version = models.CharField(max_length=50)
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    worked_at = models.DateTimeField(null=True)  # when it last finished a task
    tasks = models.PositiveIntegerField(default=0)  # under way
    complaint = models.TextField(blank=True)
    metrics = models.TextField()  # its own, as Prometheus writes them

    class Meta:
        ordering = ["role", "name"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_silent(self) -> bool:
        return (timezone.now() - self.seen_at).total_seconds() > SILENT_SECONDS

    @property
    def is_well(self) -> bool:
        return not (self.is_silent or self.complaint)
