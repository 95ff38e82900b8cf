"""The pages of applications."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_POST, require_safe

from certification.selections import applications
from certification.selections.access import applications_of
from certification.selections.models import Application
from frontend.forms.selections import ApplicationForm
from frontend.views.acting import attempt
from frontend.views.common import SignedInRequest, page_of
from frontend.views.confirming import form_page, posted
from registry.specifications.reading import Files


@require_safe
@login_required
def overview(request: SignedInRequest) -> HttpResponse:
    rows = applications_of(request.user).defer("paths", "drawing").order_by("-created_at", "id")
    page = page_of(request, rows.annotate(components=Count("searches")))
    return render(request, "selections/applications.html", {"page": page})


@form_page
def new(request: SignedInRequest) -> HttpResponse:
    return _upload(request, partial(applications.upload, request.user))


@form_page
def replace(request: SignedInRequest, application_id: UUID) -> HttpResponse:
    application = _own(request, application_id)
    return _upload(request, partial(applications.replace_files, application), application)


@require_safe
@login_required
def detail(request: SignedInRequest, application_id: UUID) -> HttpResponse:
    application = _own(request, application_id)
    components = applications.components_of(application)
    context: dict[str, object] = {"application": application, "components": components}
    try:  # lxml wrote the drawing, and escapes every text
        context["drawing"] = mark_safe(applications.drawing_of(application, components))
    except ValidationError as error:
        context["undrawn"] = " ".join(error.messages)
    context["page"] = page_of(request, application.paths)
    return render(request, "selections/application.html", context)


@require_POST
@login_required
def search(request: SignedInRequest, application_id: UUID) -> HttpResponse:
    application = _own(request, application_id)
    rule = partial(applications.search_for_all, application, request.user)
    attempt(request, rule, "The registry was searched for each component.")
    return redirect(application)


@require_POST
@login_required
def delete(request: SignedInRequest, application_id: UUID) -> HttpResponse:
    rule = partial(applications.delete, _own(request, application_id))
    attempt(request, rule, "The application was deleted.")
    return redirect("applications")


def _own(request: SignedInRequest, application_id: UUID) -> Application:
    return get_object_or_404(applications_of(request.user), id=application_id)


def _upload(
    request: SignedInRequest,
    rule: Callable[[Files], Application],
    application: Application | None = None,
) -> HttpResponse:
    form = ApplicationForm(request.user, posted(request), request.FILES or None)
    if form.is_valid():
        try:
            return redirect(rule(form.contents))
        except ValidationError as error:
            form.add_error(None, error.messages)
    return render(request, "selections/upload.html", {"form": form, "application": application})
