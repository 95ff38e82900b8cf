"""The long work that an organisation has asked for, and that has not ended."""

from django.apps import apps
from django.db.models import QuerySet

from certification.jobs.models import Job
from certification.runs.models import Run, State
from portal.accounts.models import User

UNFINISHED = (State.QUEUED, State.RUNNING)
MOST_SHOWN = 6


def open_runs(user: User) -> QuerySet[Run]:
    """Scheduled checks come and go by themselves, and are left out."""
    runs = Run.objects.filter(state__in=UNFINISHED, organisation=user.organisation, scheduled=False)
    return runs.select_related("service").order_by("created_at")[:MOST_SHOWN]


def open_jobs(user: User) -> list[Job]:
    """Each as the model of its kind, which knows what to call it."""
    jobs = user.organisation.jobs.filter(state__in=UNFINISHED)
    kinds = map(apps.get_model, set(jobs.values_list("kind", flat=True)))
    found = [job for kind in kinds for job in kind.objects.filter(id__in=jobs.values("id"))]
    return sorted(found, key=lambda job: job.created_at)[:MOST_SHOWN]
