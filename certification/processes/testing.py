"""Asks for a process's jobs, begins them in the worker, and stores what they found."""

from collections.abc import Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from certification.engine.processes.cases.generating import DELAY
from certification.engine.values.injection import KINDS
from certification.jobs import queue
from certification.jobs.conduct import MOST_SECONDS, Kind, Messages, Sitting, register
from certification.processes import repository
from certification.processes.asking import answer_of
from certification.processes.calls import forward
from certification.processes.models import Action, Case, ProcessJob, ProcessVersion, Result
from certification.processes.partnering import links_of
from certification.processes.work.actions import ACTIONS, Order
from certification.processes.work.editing import values_in
from certification.processes.work.telling import told
from certification.runs.models import OPEN
from portal.accounts.models import User
from portal.sandbox.jobs import stream
from portal.sandbox.plain import Plain
from registry.descriptions.problems import did_you_mean
from registry.specifications.reading import Files

AIMS = {
    "branches": "Every branch, with few and short cases",
    "paths": "All paths",
    "changes": "What changed since the version before",
    "partners": "Each partner on its own",
    "through": "One path through given activities",
}
PLAYING = (Action.RUN, Action.INJECT)
GRAVITY = ("failed", "inconclusive", "passed", "skipped")
LONGEST_DELAY = 10**9
MOST_VARIANTS = 1_000


def analyse(version: ProcessVersion, user: User, through: Sequence[str] = ()) -> ProcessJob:
    return _ask(version, user, Action.ANALYSE, **({"through": list(through)} if through else {}))


def generate(
    version: ProcessVersion, user: User, aim: str, through: Sequence[str] = ()
) -> ProcessJob:
    if aim == "changes":
        _require_earlier(version)
    if (aim == "through") != bool(through):
        raise ValidationError("Name activities for a path through them, and only then.")
    return _ask(version, user, Action.GENERATE, aim=aim, through=list(through))


def run(
    version: ProcessVersion, user: User, cases: Sequence[UUID] = (), touched: bool = False
) -> ProcessJob:
    """All cases, unless some are named. With `touched`, only those that pass a change."""
    if touched:
        _require_earlier(version)
    chosen = sorted(set(map(str, cases)))
    if (found := _chosen(version, chosen).count()) < len(chosen):
        raise ValidationError(f"{version.process} has no such case.")
    making = ProcessJob.objects.filter(OPEN, version__process=version.process, action="generate")
    if not (found or making.exists()):
        raise ValidationError("There are no cases to run. Generate some first.")
    links_of(version)
    return _ask(version, user, Action.RUN, cases=chosen, touched=touched)


def inject(
    version: ProcessVersion,
    user: User,
    at: Sequence[str] = (),
    faults: Sequence[str] = KINDS,
    seconds: float = DELAY,
    variant: int = 1,
    values: str = "",
) -> ProcessJob:
    """At these invokes, or at each. `values` are wrong data of the user's own, as YAML."""
    if not (invokes := version.summary["invokes"]):
        raise ValidationError("This process calls no partner.")
    for each in (each for each in at if each not in invokes):
        raise ValidationError(f"There is no invoke '{each}'.{did_you_mean(each, invokes)}")
    if values:
        if len(at) != 1 or "wrong-data" not in faults:
            raise ValidationError("Values of your own go with wrong data at one invoke.")
        answer_of(values_in, values)
    links_of(version)
    how = {"faults": list(faults), "seconds": seconds, "variant": variant, "values": values}
    return _ask(version, user, Action.INJECT, at=list(at), **how)


def analysis_of(version: ProcessVersion) -> ProcessJob | None:
    return version.jobs.filter(action=Action.ANALYSE).exclude(arguments__has_key="through").first()


def last_run(version: ProcessVersion) -> ProcessJob | None:
    return version.jobs.filter(action__in=PLAYING, failure="").first()


@transaction.atomic
def _ask(version: ProcessVersion, user: User, action: Action, **arguments: Any) -> ProcessJob:
    """Gives the open job that does the same, if there is one."""
    organisation = repository.locked(version.process).organisation
    alike = (e for e in version.jobs.filter(OPEN, action=action) if e.arguments == arguments)
    return next(alike, None) or queue.enqueue(
        ProcessJob(
            organisation=organisation,
            user=user,
            version=version,
            action=action,
            arguments=arguments,
        )
    )


def _require_earlier(version: ProcessVersion) -> None:
    if version.changes is None:
        raise ValidationError("This is the first version, so nothing has changed.")


def _chosen(version: ProcessVersion, ids: Sequence[str]) -> QuerySet[Case]:
    return version.process.cases.filter(id__in=ids) if ids else version.process.cases.all()


def _begin(sitting: Sitting) -> Messages:
    job: ProcessJob = sitting.job
    version, arguments = job.version, job.arguments
    links = links_of(version) if job.action in PLAYING else []
    earlier: Files = before.contents() if (before := version.earlier) else []
    stored = list(_chosen(version, arguments.get("cases", ())).values_list("text", flat=True))
    order = Order(version.contents(), version.number, earlier, stored, links, arguments)
    answer = partial(forward, sitting, links)
    return stream(told, ACTIONS[job.action], order, seconds=MOST_SECONDS, answer=answer)


def _store(job: ProcessJob, found: Plain) -> Plain:
    repository.add(job.version, found.pop("made", []))
    ids = dict(job.version.process.cases.values_list("name", "id"))
    results = sorted(found.pop("cases", []), key=lambda each: GRAVITY.index(each["status"]))
    Result.objects.bulk_create(
        Result(job=job, case_id=ids.get(e["case"]), number=n, status=e["status"], details=e)
        for n, e in enumerate(results, 1)
    )
    ending = {"verdict": found.pop("verdict", ""), "summary": found.pop("summary")}
    ProcessJob.objects.filter(id=job.id).update(**ending)
    return found


register(ProcessJob, Kind(_begin, _store))
