"""A run's page."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from certification.runs.coverage import tally
from certification.runs.queue import runs_visible_to
from frontend.forms.values import ValuesForm
from frontend.run_page import RunPage
from frontend.views.common import SignedInRequest, page_of, start
from registry.services.submission import request_audition

COVERAGE_PAGE_SIZE = 50


@require_safe
@never_cache
@login_required
def detail(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(runs_visible_to(request.user), id=run_id)
    return render(request, "runs/run.html", {"run": run, **RunPage().changes(run)})


@require_safe
@login_required
def coverage(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(runs_visible_to(request.user), id=run_id)
    items = run.coverage.all()
    if kind := request.GET.get("kind", "").replace("\0", ""):
        items = items.filter(kind=kind)
    page = page_of(request, items, COVERAGE_PAGE_SIZE)
    context = {"run": run, "kind": kind, "page": page, "tally": tally(run)}
    return render(request, "runs/coverage.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@login_required
def values(request: SignedInRequest, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(runs_visible_to(request.user), id=run_id)
    form = ValuesForm(run, request.GET.get("page"), request.POST or None)
    if form.is_bound and form.save():
        return start(request, run.service, request_audition)
    return render(request, "runs/values.html", {"run": run, "form": form, "page": form.page})
