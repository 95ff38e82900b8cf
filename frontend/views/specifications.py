"""A service's specification, for whoever may see the service."""

from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from certification.outlines.keeping import messages_of
from frontend.views.common import (
    archive_of,
    entry_of,
    exported,
    lint_of,
    may_download,
    owns,
    page_of,
    warnings_for,
)
from registry.services import listing
from registry.services.models import Service
from registry.specifications.derived import depiction_of

ROWS_A_PAGE = 50


@require_safe
def overview(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service, query = _visible(request, service_id), request.GET.get("q", "").strip()
    page = page_of(request, service.specification.operations(query), ROWS_A_PAGE)
    return render_tab(request, "operations", service, query=query, page=page)


@require_safe
def warnings(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service = _visible(request, service_id)
    page = page_of(request, warnings_for(request.user, service), ROWS_A_PAGE)
    return render_tab(request, "warnings", service, page=page)


@require_safe
def operation(request: HttpRequest, service_id: UUID, number: int) -> HttpResponse:
    service = _visible(request, service_id)
    entry = entry_of(service, "operations", number)
    try:
        found = {"outline": messages_of(service.specification, entry)}
    except ValidationError as error:
        return render_tab(request, "operation", service, operation=entry, failure=error.messages[0])
    return render_tab(request, "operation", service, operation=entry, **found)


@require_safe
def protocol(request: HttpRequest, service_id: UUID, number: int = 1) -> HttpResponse:
    service = _visible(request, service_id)
    if number == 1 and not service.specification.summary["protocols"]:
        return render_tab(request, "protocol", service)
    entry = entry_of(service, "protocols", number)
    found: dict[str, object] = {"protocol": entry, "lint": lint_of(service, entry)}
    try:
        found["depiction"] = depiction = depiction_of(service.specification, number)
        found["page"] = page_of(request, depiction["transitions"], 2 * ROWS_A_PAGE)
    except ValidationError as error:
        found["failure"] = error.messages[0]
    return render_tab(request, "protocol", service, **found)


@require_safe
def suites(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service = _visible(request, service_id)
    found = service.specification.summary["suites"]
    cases = [case | {"suite": suite} for suite in found for case in suite["cases"]]
    return render_tab(request, "suites", service, page=page_of(request, cases, 2 * ROWS_A_PAGE))


@require_safe
def export(
    request: HttpRequest, service_id: UUID, part: str, number: int, form: str
) -> HttpResponseBase:
    return _download(request, service_id, exported, part, number, form)


@require_safe
def files(request: HttpRequest, service_id: UUID) -> HttpResponseBase:
    return _download(request, service_id, archive_of)


def _download(
    request: HttpRequest, service_id: UUID, make: Callable[..., FileResponse], *arguments: object
) -> HttpResponseBase:
    service = _visible(request, service_id)
    try:
        return make(request.user, service, *arguments)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect("specification", service.id)


def _visible(request: HttpRequest, service_id: UUID) -> Service:
    return get_object_or_404(listing.visible_to(request.user), id=service_id)


def render_tab(
    request: HttpRequest, name: str, service: Service, **context: object
) -> HttpResponse:
    shown = warnings_for(request.user, service)
    context |= {
        "service": service,
        "summary": service.specification.summary | {"warnings": shown},
        "tab": name,
        "owned": owns(request.user, service),
        "may_download": may_download(request.user, service),
    }
    return render(request, f"specifications/{name}.html", context)
