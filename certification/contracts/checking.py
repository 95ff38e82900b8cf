"""The run of a contract's check, which may serve several contracts."""

from dataclasses import asdict, replace
from typing import Any

from django.core.exceptions import ValidationError

from certification.contracts import consent, jobs, windows
from certification.contracts.judging import pending_checks, settle
from certification.contracts.models import Check, Contract
from certification.runs.models import Run
from certification.runs.purposes import Kind, Plan
from portal.sandbox.plain import Plain
from registry.descriptions.formats.agreements.model import Objective
from registry.services.addresses import origin_of

MOVED = (
    "The service has moved to another host or port, and credentials do not follow it. "
    "Enter them again on the contract's page."
)


def timed(contract: Contract) -> list[Objective]:
    """The objectives that each check judges by itself."""
    return [each for each in contract.objectives if each.is_measurable and not each.window]


def supplies_for(contract: Contract, endpoint: str) -> Plain:
    if contract.sealed_supplies and contract.origin != origin_of(endpoint):
        raise ValidationError(MOVED)
    return contract.supplies


def in_mode(plan: Plan, mode: Any) -> Plan:
    return replace(plan, options=replace(plan.options, mode=mode, profile=""))


class Checking(Kind):
    is_scheduled = True

    def plan(self, run: Run) -> Plan:
        checks = pending_checks(run)
        contracts = [
            each.monitor.contract
            for each in checks
            if each.monitor.contract and each.monitor.key == run.details["key"]
        ]
        if not contracts:
            raise ValidationError("The contract was changed meanwhile.")
        consent.renew_proof(run.service, run.endpoint)
        terms, given = contracts[0], supplies_for(contracts[0], run.endpoint)
        plan = in_mode(super().plan(run), terms.mode)
        objectives = _union(contracts)
        return replace(
            plan,
            files=consent.files_of(run),
            options=replace(plan.options, params={**plan.options.params, **given["params"]}),
            supplies=replace(
                plan.supplies, credentials=given["credentials"] or plan.supplies.credentials
            ),
            job=jobs.run_check,
            arguments=([each["text"] for each in terms.suites], list(map(asdict, objectives))),
        )

    def finish(self, run: Run, report: Plain) -> None:
        for check in pending_checks(run):
            if "signs" in report and check.monitor.contract:
                _read(check, check.monitor.contract, report)
            settle(check, run)
        if run.verdict == "passed":
            run.coverage.all().delete()  # its exchanges prove nothing that is in dispute


def _union(contracts: list[Contract]) -> list[Objective]:
    return list(dict.fromkeys(each for contract in contracts for each in timed(contract)))


def _read(check: Check, contract: Contract, report: Plain) -> None:
    """Takes from the report what concerns this contract, and nothing of another's objectives."""
    judged = report["standings"]
    check.standings = [
        judged[key] | {"objective": each.name}
        for each in timed(contract)
        if (key := jobs.key_of(each)) in judged
    ]
    check.signs, check.reasons = dict(report["signs"]), dict(report["reasons"])
    check.failures, check.usage = report["failures"], report["usage"]
    if check.signs["slowness"] != "good":
        return
    slow = [each["message"] for each in check.standings if each["status"] == "breached"]
    slow = slow or windows.slow(check, contract)
    is_untimed = {each["status"] for each in check.standings} == {"unknown"}
    if slow:
        check.signs["slowness"], check.reasons["slowness"] = "bad", slow[0]
    elif is_untimed and check.signs["behaviour"] != "good":
        check.signs["slowness"] = "unknown"
