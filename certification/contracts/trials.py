"""Runs that a subscriber asks for before it commits: trying a draft, and measuring a baseline."""

from contextlib import suppress
from dataclasses import asdict, replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from certification.contracts import consent, drafting, jobs
from certification.contracts.access import require_role
from certification.contracts.checking import in_mode, supplies_for, timed
from certification.contracts.models import Contract, Stage
from certification.runs.models import Run, Verdict
from certification.runs.purposes import Kind, Plan
from certification.runs.queue import enqueue
from portal.accounts.models import User
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.services.claims import in_use
from registry.services.control import clearance

TRIAL, BASELINE = "trial", "baseline"


def try_contract(contract: Contract, user: User) -> Run:
    return _ask(contract, TRIAL, user, list(map(asdict, timed(contract))))


def measure(
    contract: Contract, user: User, tolerance: float = 50, percentile: float | None = None
) -> Run:
    """Adds objectives to the draft: the mean plus `tolerance` per cent, or that percentile."""
    if contract.stage != Stage.DRAFT:
        raise ValidationError("Its terms were fixed when it was proposed. Draft a new contract.")
    aims = {"tolerance": tolerance / 100, "percentile": percentile}
    return _ask(contract, BASELINE, user, aims)


def trials_of(contract: Contract) -> QuerySet[Run]:
    return Run.objects.filter(subject=contract.id, purpose__in=[TRIAL, BASELINE])


def _ask(contract: Contract, purpose: str, user: User, asked: object) -> Run:
    require_role(user, contract, "subscriber")
    service = contract.service
    is_own = service.provider_id == contract.subscriber_id
    side_effects = contract.side_effects and (is_own or consent.offer_of(service).side_effects)
    aim = consent.aimed(service, contract.on_test_endpoint, side_effects)
    texts = [each["text"] for each in contract.suites]
    supplies = supplies_for(contract, aim["endpoint"])
    consent.require(service, user.organisation)
    clearance(consent.at(service, aim["endpoint"]))
    with transaction.atomic():
        run = enqueue(
            in_use(service),
            purpose,
            user,
            organisation=user.organisation,
            subject=contract.id,
            specification=contract.specification,
            binding=contract.binding,
            details={"suites": texts, "mode": contract.mode, "asked": asked},
            **supplies,
            **aim,
        )
    announce(contract.id)
    return run


class Trying(Kind):
    def plan(self, run: Run) -> Plan:
        consent.require(run.service, run.organisation)  # it may have been withdrawn meanwhile
        plan = in_mode(super().plan(run), run.details["mode"])
        job = jobs.run_check if run.purpose == TRIAL else jobs.run_baseline
        arguments = run.details["suites"], run.details["asked"]
        return replace(plan, files=consent.files_of(run), job=job, arguments=arguments)

    def finish(self, run: Run, report: Plain) -> None:
        standings = list(report.get("standings", {}).values())
        run.notes += [each["message"] for each in standings]
        missed = [each["message"] for each in standings if each["status"] == "breached"]
        if missed and run.verdict == Verdict.PASSED:
            run.verdict, run.summary = Verdict.FAILED, f"The suites passed. {missed[0]}"
        assert run.subject
        draft = run.service.contracts.filter(id=run.subject, stage=Stage.DRAFT).first()
        if draft and "objectives" in report:
            with suppress(ValidationError):  # it is full, or the service was retired
                drafting.keep_levels(draft, report["objectives"], report["notes"])
        run.save(update_fields=["notes", "verdict", "summary"])
        announce(run.subject)
