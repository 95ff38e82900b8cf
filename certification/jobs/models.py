"""Long work on users' files that has no service, and so is no run."""

from django.apps import apps
from django.db import models
from django.utils import timezone

from certification.runs.models import State
from portal.accounts.models import Entity, Organisation, User

RUNNING = models.Q(state="running")


class Job(Entity):
    """Each kind is a model derived from this. Once finished, it has a `result` or a `failure`."""

    kind = models.CharField(max_length=100)  # the label of that model
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="jobs")
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    lease = models.UUIDField(null=True)  # names the one task that may write to it
    seat = models.PositiveSmallIntegerField(null=True)
    due_at = models.DateTimeField(default=timezone.now)  # when the sweep steps in
    started_at = models.DateTimeField(null=True)
    interruptions = models.PositiveSmallIntegerField(default=0)
    cancelled = models.BooleanField(default=False)
    progress = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    failure = models.TextField(blank=True)

    class Meta:
        # Each keeps a core busy, and must leave room for runs and for other organisations.
        constraints = [
            models.UniqueConstraint(fields=["seat"], condition=RUNNING, name="one_job_in_a_seat"),
            models.UniqueConstraint(
                fields=["organisation"], condition=RUNNING, name="one_job_of_an_organisation"
            ),
        ]

    @property
    def is_open(self) -> bool:
        return self.state != State.FINISHED

    @property
    def kind_name(self) -> str:
        return str(apps.get_model(self.kind)._meta.verbose_name)
