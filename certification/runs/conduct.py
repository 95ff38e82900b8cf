"""Takes a run from the queue to its verdict."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing
from threading import Event
from time import monotonic
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import InterfaceError, OperationalError

from certification.runs import leases
from certification.runs.job import Message
from certification.runs.models import Run, Verdict
from certification.runs.purposes import Plan, companions, kind_of
from certification.runs.recording import abandon, finish, record_progress
from portal.sandbox.jobs import Aborted, stream
from portal.sandbox.plain import Plain

WRITE_SECONDS = 0.3
GRACE_SECONDS = 120  # for the engine to end its open cases once its own time is up
MOST_INTERRUPTIONS = 5
OUR_FAULT = "This is a fault in Audition, and says nothing about the service."

stopping = Event()  # set when this worker is shutting down
logger = logging.getLogger(__name__)


def conduct(run_id: UUID) -> None:
    if not stopping.is_set() and (run := leases.claim(run_id)):
        _conduct(run)


def conduct_fairest(scheduled: bool) -> bool:
    """False if no run could start."""
    if stopping.is_set() or not (run := leases.claim_next(scheduled)):
        return False
    _conduct(run)
    return True


def _conduct(run: Run) -> None:
    try:
        _audition(run)
    except ValidationError as error:
        abandon(run, Verdict.INCONCLUSIVE, f"Nothing was sent. {' '.join(error.messages)}")
    except Aborted as error:
        abandon(run, Verdict.ERROR, f"The run {error}. {OUR_FAULT}")
    except (InterfaceError, OperationalError):
        raise  # the database is away; the lease will lapse and the run start again
    except Exception:
        logger.exception("Run %s could not be completed.", run.id)
        abandon(run, Verdict.ERROR, f"The run could not be completed. {OUR_FAULT}")


def _audition(run: Run) -> None:
    if run.interruptions >= MOST_INTERRUPTIONS:
        raise Aborted(f"lost its worker {run.interruptions} times")
    plan = kind_of(run.purpose).plan(run)
    with ExitStack() as stack:
        for accompany in companions:
            plan = stack.enter_context(accompany(run, plan))
        arguments = plan.files, plan.options, plan.supplies, *plan.arguments
        seconds = settings.RUN_SECONDS + GRACE_SECONDS
        messages = stream(plan.job, *arguments, seconds=seconds, answer=plan.answer)
        report = _follow(run, plan, stack.enter_context(closing(messages)))
    if report:
        finish(run, report)
    else:
        leases.hand_back(run)


def _follow(run: Run, plan: Plan, messages: Iterator[Message | None]) -> Plain | None:
    """Writes in batches. Gives the report, or nothing if the run has to be let go."""
    progress: Plain = {}
    findings: list[Plain] = []
    write_at = 0.0
    for message in messages:
        match message:
            case "report", report:
                return report
            case "finding", finding:
                findings.append(finding)
            case "progress", snapshot:
                progress = snapshot
            case str(kind), content:
                plan.hear(kind, content)
        if monotonic() >= write_at:
            if stopping.is_set() or not record_progress(run, progress, findings):
                return None
            findings, write_at = [], monotonic() + WRITE_SECONDS
    raise Aborted("ended without a report")
