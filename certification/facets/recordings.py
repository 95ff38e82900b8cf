"""Recording a suite: by the portal's own calls, or by a client's through a proxy."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from certification.contracts import consent
from certification.facets import keeping, passages, taping
from certification.facets.access import aim, readable_files
from certification.facets.models import Recording, StoredSuite
from certification.runs.models import OPEN, Run, Verdict
from certification.runs.purposes import Kind, Plan
from certification.runs.queue import enqueue
from certification.runs.recording import cancel
from portal.accounts.models import User
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.services.claims import in_use
from registry.services.listing import locked
from registry.services.models import Service

PURPOSE = "recording"
LISTENS_FOR = timedelta(hours=1)
MOST_PROXIES = 3  # of one organisation at a time
# A suite gets a seventh of the calls.
EXTENTS: dict[str, dict[str, Any]] = {
    "usual": {"max_calls": 700},
    "thorough": {},
    "written": {"strategies": ("suite",)},
}
STRATEGIES = {
    "usual": "Recorded while exploring",
    "thorough": "Recorded while exploring",
    "written": "Recorded from the specification's cases",
    "client": "Recorded from a client's calls",
}
PRIVATE = "The service's specification is private. Record your own client through a proxy instead."


def record(
    service: Service,
    user: User,
    name: str = "",
    extent: str = "usual",
    credentials: Mapping[str, Any] | None = None,
    params: Mapping[str, str] | None = None,
) -> Recording:
    """Gives the organisation's recording that is under way, if there is one."""
    target = aim(service, user.organisation)
    if not readable_files(user, service):
        raise ValidationError(PRIVATE)
    if extent == "written" and not service.specification.summary["suites"]:
        raise ValidationError({"extent": "The specification has no cases. Choose another."})
    with transaction.atomic():
        service = _unchanged(service)
        own = service.recordings.filter(organisation=user.organisation, token="")
        if under_way := own.filter(run__in=service.runs.filter(OPEN)).first():
            return under_way
        recording = _new(service, user, name or f"{service.name[:60]} {service.release}")
        _run(recording, extent, credentials=credentials, params=params, **target)
    return recording


def listen(service: Service, user: User, name: str = "") -> Recording:
    aim(service, user.organisation)
    with transaction.atomic():
        service = in_use(service)
        if user.organisation.recordings.exclude(listens_until=None).count() >= MOST_PROXIES:
            raise ValidationError(f"You have {MOST_PROXIES} proxies open. Finish or discard one.")
        name = name or f"A client of {service.name[:60]} {service.release}"
        until = timezone.now() + LISTENS_FOR
        return _new(service, user, name, token=secrets.token_hex(16), listens_until=until)


def finish(recording: Recording) -> None:
    """Closes the proxy, and starts the run that replays its calls."""
    target = aim(recording.service, recording.organisation)
    with transaction.atomic():
        _unchanged(recording.service)
        recording.refresh_from_db()
        if not recording.listens_until:
            raise ValidationError("This proxy is closed already.")
        if not recording.passages.exists():
            raise ValidationError("No call has passed through the proxy yet.")
        _run(recording, "client", **target)


@transaction.atomic
def discard(recording: Recording, user: User) -> None:
    locked(recording.service)
    recording.refresh_from_db()
    if recording.run:
        cancel(recording.run, user)
    else:
        close(recording, "The recording was discarded.")


@transaction.atomic
def close(recording: Recording, why: str) -> None:
    listening = Recording.objects.filter(id=recording.id).exclude(listens_until=None)
    if listening.update(listens_until=None, ending=why):
        recording.passages.all().delete()
        announce(recording.id, recording.organisation_id)


def finish_overdue() -> None:
    for recording in Recording.objects.filter(listens_until__lte=timezone.now()):
        try:
            finish(recording)
        except ValidationError as error:
            close(recording, f"Its time ran out. {error.messages[0]}")


def _unchanged(service: Service) -> Service:
    """The service, locked. What was allowed of it a moment ago must still be."""
    present = in_use(service)
    if any(getattr(present, e) != getattr(service, e) for e in ("endpoint", "side_effects")):
        raise ValidationError("The service has just been changed. Try again.")
    return present


def _new(service: Service, user: User, name: str, **fields: Any) -> Recording:
    keeping.require_room(StoredSuite, service, user.organisation)
    announce(user.organisation.id)
    return service.recordings.create(
        organisation=user.organisation, user=user, name=name[:100], **fields
    )


def _run(recording: Recording, extent: str, **fields: Any) -> None:
    recording.listens_until = None
    recording.run = enqueue(
        recording.service,
        PURPOSE,
        recording.user,
        organisation=recording.organisation,
        subject=recording.id,
        details={"extent": extent},
        **fields,
    )
    recording.save(update_fields=["listens_until", "run"])
    announce(recording.id)


class Taping(Kind):
    def plan(self, run: Run) -> Plan:
        aim(run.service, run.organisation)  # consent may have been withdrawn meanwhile
        plan, recording = super().plan(run), run.recording
        return replace(
            plan,
            files=consent.files_of(run),
            options=replace(plan.options, **EXTENTS.get(run.details["extent"], {})),
            job=taping.run_recording,
            arguments=(recording.name, passages.of(recording) if recording.token else None),
        )

    def finish(self, run: Run, report: Plain) -> None:
        recording = run.recording
        recording.passages.all().delete()
        announce(recording.id)
        if "suite" not in report:
            return
        strategy = STRATEGIES[run.details["extent"]]
        facts = {"release": run.release, "strategy": strategy, "tool": "Audition"}
        fields = report["suite"] | facts | {"notes": report["notes"]}
        try:
            recording.suite = keeping.keep(StoredSuite, run.service, run.organisation, fields)
        except ValidationError as error:
            run.verdict, run.summary = Verdict.INCONCLUSIVE, error.messages[0]
            run.save(update_fields=["verdict", "summary"])
        recording.save(update_fields=["suite"])
