"""The pages of contracts, their checks and their reports."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from certification.alerts.raising import open_alerts
from certification.contracts import access, compliance, consent, drafting, maintenance, trials
from certification.contracts.models import Contract, Monitor, Stage, midnight
from certification.runs.queue import runs_visible_to
from frontend.display import charts
from frontend.downloads import download
from frontend.forms.contracts import PeriodForm
from frontend.views.acting import applied
from frontend.views.common import SignedInRequest, page_of
from registry.services.addresses import without_query

LEVELS_FILES = {"wsla": "service-levels.wsla.xml", "yaml": "service.levels.yaml"}
CHECKS_A_PAGE = 10


def contract_for(request: SignedInRequest, contract_id: UUID) -> Contract:
    return get_object_or_404(access.contracts_visible_to(request.user), id=contract_id)


def levels_file(contract: Contract, form: str) -> FileResponse:
    if form not in LEVELS_FILES:
        raise Http404
    return download(drafting.exported_levels(contract, form), LEVELS_FILES[form])


def watched(request: SignedInRequest, monitor: Monitor | None) -> dict[str, Any]:
    """What `contracts/watch.html` shows."""
    if not monitor:
        return {}
    span = request.GET.get("span", "")
    span = span if span in charts.SPANS else charts.usual_span(monitor)
    return {
        "monitor": monitor,
        "span": span,
        "spans": list(charts.SPANS),
        "chart": charts.recent_chart(monitor, span),
        "page": page_of(request, monitor.checks.defer("failures", "usage"), CHECKS_A_PAGE),
        "alerts": open_alerts(monitor.subject.id).filter(
            notices__organisation=request.user.organisation
        ),
    }


@require_safe
@login_required
def contracts(request: SignedInRequest) -> HttpResponse:
    rows, stage = access.contracts_visible_to(request.user), request.GET.get("stage", "")
    rows = rows.filter(stage=stage) if stage in Stage.values else rows
    page = page_of(request, rows.defer("suites", "levels"))
    context = {"page": page, "stage": stage, "stages": Stage.choices}
    return render(request, "contracts/contracts.html", context)


@require_safe
@login_required
def detail(request: SignedInRequest, contract_id: UUID) -> HttpResponse:
    contract = contract_for(request, contract_id)
    roles = access.roles_of(request.user, contract)
    context = {
        "contract": contract,
        "roles": roles if request.user.membership.may_write else (),
        "endpoint": without_query(drafting.endpoint_of(contract)),
        "standings": compliance.standings(contract),
        "windows": maintenance.upcoming(contract.service),
        "events": contract.events.all()[:50],
        **watched(request, getattr(contract, "monitor", None)),
    }
    if contract.stage == Stage.DRAFT:
        context["may_try"] = consent.may_test(contract.service, contract.subscriber)
        context["is_agreed"] = consent.is_agreed_in_advance(contract)
        context["trials"] = trials.trials_of(contract)[:5]
    return render(request, "contracts/contract.html", context)


@require_safe
@login_required
def report(request: SignedInRequest, contract_id: UUID) -> HttpResponse:
    contract, form = contract_for(request, contract_id), PeriodForm(request.GET)
    context: dict[str, Any] = {"contract": contract, "form": form}
    if found := applied(form, compliance.report, contract):
        context |= {"report": found, "form": PeriodForm(initial=vars(found))}
        if monitor := getattr(contract, "monitor", None):
            until = midnight(found.last_day) + timedelta(days=1)
            context["chart"] = charts.chart(monitor, midnight(found.first_day), until)
    return render(request, "contracts/report.html", context)


@require_safe
@login_required
def check(request: SignedInRequest, check_id: UUID) -> HttpResponse:
    found = get_object_or_404(access.checks_visible_to(request.user), id=check_id)
    run = runs_visible_to(request.user).filter(checks=found).first()
    return render(request, "contracts/check.html", {"check": found, "run": run})


@require_safe
@login_required
def levels(request: SignedInRequest, contract_id: UUID, form: str) -> FileResponse:
    return levels_file(contract_for(request, contract_id), form)


@require_safe
@login_required
def suite(request: SignedInRequest, contract_id: UUID, number: int) -> FileResponse:
    suites = contract_for(request, contract_id).suites
    if not 1 <= number <= len(suites):
        raise Http404
    return download(suites[number - 1]["text"], f"{number}.suite.yaml")
