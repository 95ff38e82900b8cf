"""Takes a run from the queue to its verdict, or to its next long wait."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from threading import Event
from time import monotonic
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import close_old_connections

from certification.limits.hosts import host_of, place_of
from certification.limits.in_force import Caller
from certification.limits.metering import Meter
from certification.limits.setting import follow_endpoint
from certification.runs import leases, waiting
from certification.runs.job import Message, limited, perform
from certification.runs.models import Run, Verdict
from certification.runs.purposes import Plan, companions, kind_of
from certification.runs.recording import abandon, finish, record_progress
from portal.outages import NotYet, is_outage
from portal.sandbox.jobs import Aborted, CutOff, stream
from portal.sandbox.plain import Plain
from portal.telemetry import logs

WRITE_SECONDS = 0.3
WRITE_SECONDS_WAITING = 0.9  # a run that limits hold back has little news
GRACE_SECONDS = 120  # for the engine to end its open cases once its own time is up
MOST_INTERRUPTIONS = 5
LOOK_AGAIN_SECONDS = 3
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
    with logs.about(run_id=run.id):
        logger.info("The run is taken.")
        _see_through(run)


def _see_through(run: Run) -> None:
    try:
        _sit(run)
    except ValidationError as error:
        sent = "The run was stopped." if run.calls else "Nothing was sent."
        abandon(run, Verdict.INCONCLUSIVE, f"{sent} {' '.join(error.messages)}")
    except NotYet as error:
        leases.hand_back(run, LOOK_AGAIN_SECONDS, str(error))
    except CutOff as error:
        _start_again(run, error)
    except Aborted as error:
        abandon(run, Verdict.ERROR, f"The run {error}. {OUR_FAULT}")
    except Exception as error:
        if is_outage(error):
            _start_again(run, error)
        else:
            logger.exception("Run %s could not be completed.", run.id)
            abandon(run, Verdict.ERROR, f"The run could not be completed. {OUR_FAULT}")


def _start_again(run: Run, error: Exception) -> None:
    """While the database is away this fails too, and the lease lapses instead."""
    logger.warning("Run %s was interrupted, and will start again: %s", run.id, error)
    close_old_connections()
    if stopping.is_set():
        leases.hand_back(run)
    else:
        leases.interrupt(run)


def _sit(run: Run) -> None:
    if run.interruptions >= MOST_INTERRUPTIONS:
        raise Aborted(f"was interrupted {run.interruptions} times")
    plan = kind_of(run.purpose).plan(run)
    if (place := place_of(run.endpoint)) != run.place and not leases.move(run, place):
        leases.hand_back(run)
        return
    follow_endpoint(run.service)
    caller = Caller(host_of(plan.options.endpoint), run.organisation_id, run.user_id, run.service)
    with Meter(caller) as meter:
        wait = waiting.in_sight(meter.desk)
        ending: Message = ("stalled", wait) if wait else _perform(run, plan, meter)
    kind, content = ending
    if kind == "report":
        finish(run, content)
    elif kind == "paused":
        waiting.pause(run, **content)
    elif kind == "stalled":
        waiting.put_off(run, content, has_begun=meter.desk.spent > 0)
    else:
        leases.hand_back(run)


def _perform(run: Run, plan: Plan, meter: Meter) -> Message:
    with ExitStack() as stack:
        for accompany in companions:
            plan = stack.enter_context(accompany(run, plan))
        plan = replace(plan, can_pause=plan.can_pause or plan.job is perform)
        supplies = replace(
            plan.supplies, checkpoint=waiting.checkpoint_of(run) if plan.can_pause else None
        )
        messages = stream(
            limited,
            *(str(run.id), plan.job, plan.files, plan.options, supplies, *plan.arguments),
            seconds=settings.RUN_SECONDS + GRACE_SECONDS,
            answer=plan.answer,
            attendant=meter.desk,
        )
        return _follow(run, plan, meter, stack.enter_context(closing(messages)))


def _follow(run: Run, plan: Plan, meter: Meter, messages: Iterator[Message | None]) -> Message:
    """Writes in batches. Gives the message that ends the sitting."""
    progress: Plain = run.progress
    findings: list[Plain] = []
    write_at, watch = 0.0, waiting.Watch(run, meter.desk)
    for message in messages:
        # Should this thread stall, the calls stop before another worker can be given the run.
        meter.desk.serves_until = monotonic() + leases.seconds_left(run)
        match message:
            case "report", _:
                return message
            case "paused", _:
                record_progress(run, progress, findings)
                return message
            case "finding", finding:
                findings.append(finding)
            case "progress", snapshot:
                progress = snapshot
            case str(kind), content:
                plan.hear(kind, content)
        if monotonic() >= write_at:
            if stopping.is_set() or not record_progress(
                run, progress, findings, **watch.told(progress)
            ):
                return "let go", None
            if meter.keep_up() and plan.can_pause:
                watch.make_way()
            if not plan.can_pause and (wait := watch.stalled()):
                return "stalled", wait
            interval = WRITE_SECONDS_WAITING if meter.desk.waiting else WRITE_SECONDS
            findings, write_at = [], monotonic() + interval
    raise Aborted("ended without a report")
