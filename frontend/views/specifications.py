"""A service's specification, for whoever may see the service."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from certification.outlines.keeping import messages_of
from frontend.views.common import archive_of, may_download, operation_of, page_of
from registry.services import listing
from registry.services.models import Service

ROWS_A_PAGE = 50


@require_safe
def overview(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service, query = _visible(request, service_id), request.GET.get("q", "").strip()
    page = page_of(request, service.specification.operations(query), ROWS_A_PAGE)
    return _render(request, "operations", service, query=query, page=page)


@require_safe
def warnings(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service = _visible(request, service_id)
    page = page_of(request, service.specification.summary["warnings"], ROWS_A_PAGE)
    return _render(request, "warnings", service, page=page)


@require_safe
def operation(request: HttpRequest, service_id: UUID, number: int) -> HttpResponse:
    service = _visible(request, service_id)
    entry = operation_of(service, number)
    try:
        found = {"outline": messages_of(service.specification, entry)}
    except ValidationError as error:
        return _render(request, "operation", service, operation=entry, failure=error.messages[0])
    return _render(request, "operation", service, operation=entry, **found)


@require_safe
def files(request: HttpRequest, service_id: UUID) -> FileResponse:
    return archive_of(request.user, _visible(request, service_id))


def _visible(request: HttpRequest, service_id: UUID) -> Service:
    return get_object_or_404(listing.visible_to(request.user), id=service_id)


def _render(request: HttpRequest, name: str, service: Service, **context: object) -> HttpResponse:
    context |= {
        "service": service,
        "summary": service.specification.summary,
        "may_download": may_download(request.user, service),
    }
    return render(request, f"specifications/{name}.html", context)
