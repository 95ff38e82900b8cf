"""A run's page."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from certification.runs.coverage import tally
from certification.runs.queue import providers_runs, runs_asked_by, runs_visible_to
from certification.runs.recording import cancel
from certification.runs.replays import request_replay
from frontend.display.run_page import RunPage, draw_protocols, may_act_on
from frontend.downloads import download
from frontend.forms.values import ValuesForm
from frontend.views.acting import attempt, turned_back
from frontend.views.common import SignedInRequest, finding_of, page_of, start
from registry.services.listing import visible_to
from registry.services.submission import request_audition

COVERAGE_PAGE_SIZE = 50


@require_safe
@never_cache
@login_required
def detail(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(runs_visible_to(request.user), id=run_id)
    draw_protocols(run)
    is_asker = run.organisation_id == request.user.organisation.id
    context = {
        "run": run,
        "is_own": run.service.provider_id == request.user.organisation.id,
        "may_cancel": is_asker and request.user.membership.may_write,
        "can_see_service": visible_to(request.user).filter(id=run.service_id).exists(),
    }
    return render(
        request, "runs/run.html", context | RunPage(may_act_on(run, request.user)).changes(run)
    )


@require_POST
@login_required
def cancel_run(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(runs_asked_by(request.user), id=run_id)
    attempt(request, lambda: cancel(run, request.user), "The run is cancelled.")
    return redirect(run)


@require_safe
@login_required
def finding_file(request: SignedInRequest, run_id: UUID, number: int, form: str) -> FileResponse:
    run = get_object_or_404(runs_visible_to(request.user), id=run_id)
    suffix = {"suite": "suite.yaml", "curl": "sh"}.get(form)
    if not (suffix and (text := getattr(finding_of(run, number), form))):
        raise Http404
    return download(text, f"finding-{number}.{suffix}")


@require_POST
@login_required
def replay(request: SignedInRequest, run_id: UUID, number: int) -> HttpResponse:
    run = get_object_or_404(providers_runs(request.user), id=run_id)
    try:
        return redirect(request_replay(finding_of(run, number), request.user))
    except ValidationError as error:
        return turned_back(request, error, run)


@require_safe
@login_required
def coverage(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(runs_visible_to(request.user), id=run_id)
    items = run.coverage.all()
    if kind := request.GET.get("kind", "").replace("\0", ""):
        items = items.filter(kind=kind)
    page = page_of(request, items, COVERAGE_PAGE_SIZE)
    context = {"run": run, "kind": kind, "page": page, "tally": tally(run)}
    context["can_see_service"] = visible_to(request.user).filter(id=run.service_id).exists()
    return render(request, "runs/coverage.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
def values(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(providers_runs(request.user), id=run_id)
    form = ValuesForm(run, request.GET.get("page"), request.POST or None)
    if form.is_bound and form.save():
        return start(request, run.service, request_audition)
    return render(request, "runs/values.html", {"run": run, "form": form, "page": form.page})
