"""Takes a job from the queue to its end, and what an app provides to have jobs of its own."""

import logging
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import timedelta
from time import monotonic
from typing import Any
from uuid import UUID

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from certification.jobs import queue
from certification.jobs.models import Job
from certification.runs.conduct import stopping
from certification.runs.leases import LEASE
from certification.runs.models import State
from portal.live import announce
from portal.outages import is_outage
from portal.sandbox.jobs import Aborted, CutOff
from portal.sandbox.plain import Plain

MOST_SECONDS = 600
WRITE_SECONDS = 0.3

Messages = Generator[tuple[str, Any] | None, None, None]

logger = logging.getLogger(__name__)


class LetGo(Exception):
    """The job was cancelled or given to another task, or this worker is shutting down."""


@dataclass
class Sitting:
    job: Any
    held: QuerySet[Job]
    progress: Plain = field(default_factory=dict)

    def keep(self, seconds: float = 0) -> None:
        """Shows the progress, and renews the lease, with so many `seconds` to spare."""
        due_at = timezone.now() + LEASE + timedelta(seconds=seconds)
        if stopping.is_set() or not self.held.update(progress=self.progress, due_at=due_at):
            raise LetGo
        announce(self.job.id)


@dataclass(frozen=True)
class Kind:
    """`begin` gives a sandbox's stream: any `progress`, and then a `result` or a `failure`.

    `store` is called once, in the last transaction, and gives what the job keeps of its result.
    """

    begin: Callable[[Sitting], Messages]
    store: Callable[[Any, Plain], Plain] = lambda job, result: result


_kinds: dict[str, Kind] = {}


def register(model: type[Job], kind: Kind) -> None:
    _kinds[model._meta.label] = kind


def conduct(job_id: UUID) -> None:
    if stopping.is_set() or (held := queue.claim(job_id)) is None or not (job := held.first()):
        return
    announce(job.id, job.organisation_id)
    queue.ring()  # another seat may be free
    try:
        _sit(job, held)
    except LetGo:
        held.update(state=State.QUEUED, lease=None, progress={})
    except ValidationError as error:
        queue.end(job, held, failure="\n".join(error.messages))
    except CutOff:
        held.update(due_at=timezone.now())  # the sweep counts this, and starts it again
    except Aborted as error:
        queue.end(job, held, failure=f"The job {error}. The command line has no such limits.")
    except Exception as error:
        if is_outage(error):
            raise  # the lease will lapse and the job start again
        logger.exception("Job %s could not be completed.", job.id)
        queue.end(job, held, failure="The job could not be completed. This is a fault in Audition.")


def _sit(job: Job, held: QuerySet[Job]) -> None:
    kind, own = _kinds[job.kind], apps.get_model(job.kind).objects.filter(id=job.id).first()
    if own is None:
        raise LetGo
    result = _follow(kind, Sitting(own, held))
    with transaction.atomic():
        if queue.end(job, held):
            Job.objects.filter(id=job.id).update(result=kind.store(own, result), progress={})


def _follow(kind: Kind, sitting: Sitting) -> Any:
    write_at = 0.0
    with closing(kind.begin(sitting)) as messages:
        for message in messages:
            match message:
                case "result", result:
                    return result
                case "failure", failure:
                    raise ValidationError(failure)
                case "progress", progress:
                    sitting.progress = progress
            if monotonic() >= write_at:
                sitting.keep()
                write_at = monotonic() + WRITE_SECONDS
    raise Aborted("ended without a result")
