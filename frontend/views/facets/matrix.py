"""The matrix of failed cases, and what is behind one of its cells."""

from uuid import UUID

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from certification.facets import matrix
from certification.facets.access import comparisons_visible_to
from certification.runs.queue import runs_visible_to
from frontend.forms.supplies import SuppliesForm
from frontend.views.acting import applied
from frontend.views.confirming import posted
from frontend.views.facets.facet import provides, seen
from portal.accounts.models import User


def overview(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service, viewer, form = seen(request, service_id), request.user, None
    if isinstance(viewer, User):
        form = SuppliesForm(viewer, {}, posted(request))
        if applied(form, matrix.compare, service, viewer):
            return redirect(request.path)
    elif request.method == "POST":
        return redirect_to_login(request.path)
    runs = matrix.latest_runs(viewer, service)
    context = {
        "service": service,
        "matrix": matrix.matrix_of(viewer, service),
        "unsettled": [each for each in runs if each.verdict not in ("passed", "failed")],
        "form": form,
        "is_provider": provides(viewer, service),
    }
    return render(request, "facets/matrix.html", context)


@require_safe
def cell(request: HttpRequest, comparison_id: UUID) -> HttpResponse:
    found = get_object_or_404(comparisons_visible_to(request.user), id=comparison_id)
    context = {
        "cell": found,
        "service": found.suite.service,
        "both": [each for each in found.failures if each["soft"]],
        "strong_only": [each for each in found.failures if not each["soft"]],
        "run": runs_visible_to(request.user).filter(comparisons=found).first(),
    }
    return render(request, "facets/cell.html", context)
