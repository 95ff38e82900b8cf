"""Tests a candidate as a run of its own, so under its provider's consent and its limits."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from certification.contracts import consent
from certification.facets import access
from certification.runs.models import OPEN, Run, State, Verdict
from certification.runs.purposes import Kind, Plan
from certification.runs.queue import enqueue
from certification.runs.recording import abandon
from certification.runs.sealing import seal_supplies
from certification.selections import jobs
from certification.selections.access import offered_to
from certification.selections.models import Candidate, Search, claim_of
from portal.accounts.models import User
from portal.live import announce
from portal.network.names import looked_up_once
from portal.network.policy import resolve
from portal.sandbox.plain import Plain
from registry.services.addresses import origin_of
from registry.services.listing import locked
from registry.services.models import Service, Status

PURPOSE = "selection"
MOVED = (
    "The service is now tested at another host or port, and credentials do not follow it. "
    "Enter them again on the candidate's page."
)


def aim(candidate: Candidate, service: Service) -> dict[str, Any]:
    """Where calls for this candidate may go now. Raises `ValidationError` if nowhere."""
    if service.status != Status.LISTED:
        raise ValidationError(f"{service} is no longer listed.")
    target = access.aim(service, candidate.search.organisation)
    if candidate.sealed_supplies and candidate.origin != origin_of(target["endpoint"]):
        raise ValidationError(MOVED)
    return target


def queue(
    candidate: Candidate, user: User | None, confirm: bool = False, whole_table: bool = False
) -> Run:
    """Without a user nobody is watching, so it takes the other queue."""
    with looked_up_once():
        for endpoint in {candidate.service.endpoint, candidate.service.live}:
            resolve(endpoint)  # now, and not while the service is locked
        return _queue(candidate, user, confirm, whole_table)


@transaction.atomic
def _queue(candidate: Candidate, user: User | None, confirm: bool, whole_table: bool) -> Run:
    service, search = locked(candidate.service), candidate.search
    wishes = {"confirm": confirm or search.confirm, "whole_table": whole_table}
    candidate.run = run = enqueue(
        service,
        PURPOSE,
        user,
        organisation=search.organisation,
        subject=candidate.id,
        details=wishes,
        scheduled=user is None,
        **aim(candidate, service),
        **candidate.supplies,
    )
    Candidate.objects.filter(id=candidate.id).update(run=run, obstacle="")
    announce(*topics_of(candidate))
    return run


def queue_untested(search: Search, user: User | None) -> None:
    """Where it may not, the candidate keeps the reason."""
    for candidate in search.candidates.filter(verdict="").select_related("service"):
        try:
            queue(candidate, user)
        except ValidationError as error:
            search.candidates.filter(id=candidate.id).update(obstacle=" ".join(error.messages))
            announce(*topics_of(candidate))


def supply(
    candidate: Candidate,
    credentials: Mapping[str, Any] | None = None,
    params: Mapping[str, str] | None = None,
) -> None:
    """Credentials are replaced. Parameters stay, unless others are given."""
    target = access.aim(candidate.service, candidate.search.organisation)
    given = {"credentials": credentials or {}, "params": params or carried(candidate)["params"]}
    candidate.sealed_supplies = seal_supplies(given)
    candidate.origin = origin_of(target["endpoint"])
    candidate.save(update_fields=["sealed_supplies", "origin"])


def carried(candidate: Candidate) -> Plain:
    """The stored supplies that may still be used."""
    try:
        aim(candidate, candidate.service)
    except ValidationError:
        return {"credentials": {}, "params": {}}
    return candidate.supplies


def stop(search: Search, reason: str) -> None:
    for run in Run.objects.filter(OPEN, subject__in=search.candidates.values("id")):
        with transaction.atomic():
            locked(run.service)
            if (current := Run.objects.select_for_update().get(id=run.id)).state != State.FINISHED:
                abandon(current, Verdict.INCONCLUSIVE, reason)


def topics_of(candidate: Candidate) -> list[Any]:
    search = candidate.search
    return [candidate.id, search.id, *filter(None, [search.application_id])]


class Selecting(Kind):
    def plan(self, run: Run) -> Plan:
        if not (candidate := _candidate_of(run)):
            raise ValidationError("The search was deleted.")
        # Consent may have been withdrawn or narrowed while the run waited.
        target = aim(candidate, run.service)
        if target["endpoint"] != run.endpoint or target["side_effects"] < run.side_effects:
            raise ValidationError("The provider has changed what it allows. Test it again.")
        if run.scheduled:
            consent.renew_proof(run.service, run.endpoint)
        plan, offered = super().plan(run), offered_to(run.organisation, run.service)
        return replace(
            plan,
            options=replace(plan.options, profile=""),
            job=jobs.run_test,
            arguments=(candidate.search.requirement(), offered, run.details),
        )

    def finish(self, run: Run, report: Plain) -> None:
        if not (candidate := _candidate_of(run)):
            return
        if "outcome" in report:
            fresh = {
                "claim": claim_of(run.service),
                "tested_at": timezone.now(),
                "is_silent": False,
            }
            changes = report["outcome"] | {"wrapper": report["wrapper"]} | fresh
        else:  # nothing was learnt, so an earlier result stands
            changes = {"obstacle": run.summary}
        Candidate.objects.filter(id=candidate.id).update(**changes)
        announce(*topics_of(candidate))


def _candidate_of(run: Run) -> Candidate | None:
    return Candidate.objects.filter(run=run).select_related("search__organisation").first()
