"""The page of one suite, or of one set of QoS assertions."""

from functools import partial
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from certification.facets import keeping, minimising, serving
from certification.facets.access import parts_owned_by, parts_visible_to
from certification.facets.models import Stored, StoredSuite
from frontend.downloads import download
from frontend.forms.facets import EditForm, SmallerForm
from frontend.views.acting import applied, attempt
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import posted
from frontend.views.facets.facet import as_zip, document
from registry.services.listing import visible_to


@require_safe
def detail(request: HttpRequest, part_id: UUID, model: Any) -> HttpResponse:
    part = get_object_or_404(parts_visible_to(request.user, model), id=part_id)
    context = {
        "part": part,
        "service": part.service,
        "is_owner": parts_owned_by(request.user, model).filter(id=part.id).exists(),
        "sees_service": visible_to(request.user).filter(id=part.service_id).exists(),
    }
    if model is not StoredSuite:
        return render(request, "facets/assertions.html", context)
    context["page"] = page_of(request, part.summary.get("cases", []), 50)
    return render(request, "facets/suite.html", context)


@login_required
def edit(request: SignedInRequest, part_id: UUID, model: Any) -> HttpResponse:
    part = get_object_or_404(parts_owned_by(request.user, model), id=part_id)
    form = EditForm(posted(request), initial=model_to_dict(part))
    if applied(form, keeping.change, part, request.user):
        messages.success(request, "Saved. Contracts keep the copy that was agreed.")
        return redirect(part)
    context = {"part": part, "service": part.service, "form": form}
    return render(request, "facets/edit.html", context)


@require_POST
@login_required
def remove(request: SignedInRequest, part_id: UUID, model: Any) -> HttpResponse:
    part = get_object_or_404(parts_owned_by(request.user, model), id=part_id)
    attempt(request, partial(keeping.remove, part, request.user), f"Removed {part}.")
    is_seen = visible_to(request.user).filter(id=part.service_id).exists()
    return redirect("facet", part.service_id) if is_seen else redirect("directory")


@require_safe
def text(request: HttpRequest, part_id: UUID, model: Any) -> FileResponse:
    return as_yaml(get_object_or_404(parts_visible_to(request.user, model), id=part_id))


def as_yaml(part: Stored) -> FileResponse:
    kind = "suite" if isinstance(part, StoredSuite) else "levels"
    return download(part.text, f"{slugify(part.name) or 'facet'}.{kind}.yaml")


@document
def archive(request: HttpRequest, part_id: UUID, model: Any) -> FileResponse:
    part = get_object_or_404(parts_visible_to(request.user, model), id=part_id)
    return as_zip(serving.archive(part.service, part))


@require_POST
@login_required
def soft(request: SignedInRequest, part_id: UUID) -> HttpResponse:
    suite = get_object_or_404(parts_owned_by(request.user, StoredSuite), id=part_id)
    shown = request.POST.getlist("operation")
    chosen = {name: request.POST.getlist(f"soft-{name}") for name in shown}
    rule = partial(keeping.choose_soft, suite, request.user, chosen)
    attempt(request, rule, "The soft check now compares the ticked fields.")
    return redirect(suite)


@login_required
def smaller(request: SignedInRequest, part_id: UUID) -> HttpResponse:
    suite = get_object_or_404(parts_visible_to(request.user, StoredSuite), id=part_id)
    form = SmallerForm(posted(request))
    if applied(form, minimising.request, suite, request.user):
        return redirect(request.path)
    job = minimising.minimisings_of(suite, request.user).first()
    context = {"part": suite, "service": suite.service, "form": form, "job": job}
    return render(request, "facets/smaller.html", context)
