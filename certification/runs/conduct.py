"""Takes a run from the queue to its verdict."""

import logging
from collections.abc import Iterator
from contextlib import closing
from threading import Event
from time import monotonic
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import InterfaceError, OperationalError

from certification.engine.options import Options
from certification.runs import leases
from certification.runs.job import Message, Supplies, perform
from certification.runs.models import Run, Verdict
from certification.runs.recording import abandon, finish, record_progress
from portal.sandbox.jobs import Aborted, stream
from portal.sandbox.plain import Plain
from registry.services.addresses import portal_policy
from registry.services.control import clearance

WRITE_SECONDS = 0.3
GRACE_SECONDS = 120  # for the engine to end its open cases once its own time is up
MOST_INTERRUPTIONS = 5
OUR_FAULT = "This is a fault in Audition, and says nothing about the service."

stopping = Event()  # set when this worker is shutting down
logger = logging.getLogger(__name__)


def conduct(run_id: UUID) -> None:
    if stopping.is_set() or not (run := leases.claim(run_id)):
        return
    try:
        _audition(run)
    except ValidationError as error:
        abandon(run, Verdict.INCONCLUSIVE, f"Nothing was sent. {' '.join(error.messages)}")
    except Aborted as error:
        abandon(run, Verdict.ERROR, f"The run {error}. {OUR_FAULT}")
    except (InterfaceError, OperationalError):
        raise  # the database is away; the lease will lapse and the run start again
    except Exception:
        logger.exception("Run %s could not be completed.", run_id)
        abandon(run, Verdict.ERROR, f"The run could not be completed. {OUR_FAULT}")


def _audition(run: Run) -> None:
    if run.interruptions >= MOST_INTERRUPTIONS:
        raise Aborted(f"lost its worker {run.interruptions} times")
    options = Options(
        endpoint=run.endpoint,
        policy=clearance(run.service),
        side_effects=run.side_effects,
        seed=run.seed,
        params=run.service.params,
        binding=run.binding or None,
        timeout=settings.CALL_SECONDS,
        max_seconds=settings.RUN_SECONDS,
    )
    supplies = Supplies(run.service.inputs, run.service.credentials, portal_policy())
    files = [*run.specification.contents(), *(each.pair() for each in run.additions.all())]
    seconds = settings.RUN_SECONDS + GRACE_SECONDS
    case = run.replayed.suite if run.replayed else ""
    with closing(stream(perform, files, options, supplies, case, seconds=seconds)) as messages:
        report = _follow(run, messages)
    if report:
        finish(run, report)
    else:
        leases.hand_back(run)


def _follow(run: Run, messages: Iterator[Message | None]) -> Plain | None:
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
        if monotonic() >= write_at:
            if stopping.is_set() or not record_progress(run, progress, findings):
                return None
            findings, write_at = [], monotonic() + WRITE_SECONDS
    raise Aborted("ended without a report")
