"""What the operator can do about work that is stuck."""

from django.core.exceptions import ValidationError
from django.db import transaction

from certification.jobs import queue as jobs
from certification.jobs.models import Job
from certification.runs import leases, recording
from certification.runs.models import Run, State
from portal.accounts import audit
from portal.accounts.models import User

LETTING_GO_SECONDS = 3  # for its worker to notice, so that two never call the service at once


@transaction.atomic
def restart_run(operator: User, run: Run) -> None:
    """Takes it from its worker and queues it again, with its lost workers forgotten."""
    if run.state != State.RUNNING or not leases.hand_back(run, LETTING_GO_SECONDS, interruptions=0):
        raise ValidationError("This run is not running, so there is nothing to restart.")
    text = f"{run} of {run.service} was restarted by the operator."
    audit.record(operator, "run.restarted", run, text, [run.organisation])


def cancel_run(operator: User, run: Run) -> None:
    recording.cancel(run, operator)


@transaction.atomic
def cancel_job(operator: User, job: Job) -> None:
    jobs.cancel(job)
    text = f"A job of {job.organisation} was cancelled by the operator."
    audit.record(operator, "job.cancelled", job, text, [job.organisation])


def sweep() -> None:
    """What beat has done every few seconds, for when it is away."""
    leases.recover()
    jobs.recover()
