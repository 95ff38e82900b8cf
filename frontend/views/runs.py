"""A run's page."""

from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from certification.runs.queue import runs_visible_to
from frontend.run_page import RunPage
from frontend.views.common import SignedInRequest, page_of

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
    context = {"run": run, "kind": kind, "page": page_of(request, items, COVERAGE_PAGE_SIZE)}
    return render(request, "runs/coverage.html", context)
