"""What the views share."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.paginator import Page
from django.db.models import Model, Prefetch, QuerySet
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
)
from django.shortcuts import get_object_or_404, redirect

from certification.certificates.models import Certificate, Standing
from certification.runs.models import Finding, Purpose, Run
from certification.runs.queue import auditions_of
from frontend.paging import LogPages, Pages
from frontend.views.acting import turned_back
from portal.accounts.models import User, Viewer
from registry.services.listing import owned_by
from registry.services.models import Service

PAGE_SIZE = 24

Row = TypeVar("Row", bound=Model)


class SignedInRequest(HttpRequest):
    user: User


def page_of(
    request: HttpRequest, rows: QuerySet[Any] | list[Any], size: int = PAGE_SIZE
) -> Page[Any]:
    return Pages(rows, size).get_page(request.GET.get("page"))


def log_page_of(request: HttpRequest, rows: QuerySet[Any], size: int) -> Page[Any]:
    asked = request.GET.get("page", "")
    return LogPages(rows, size, asked).get_page(asked)


def named_in_query(request: HttpRequest, key: str, rows: QuerySet[Row]) -> Row | None:
    """The row whose id the query gives under `key`, if it gives any."""
    try:
        return get_object_or_404(rows, id=UUID(text)) if (text := request.GET.get(key)) else None
    except ValueError as error:
        raise Http404 from error


def owned(request: SignedInRequest, service_id: UUID) -> Service:
    return get_object_or_404(owned_by(request.user), id=service_id)


def finding_of(run: Run, number: int) -> Finding:
    return get_object_or_404(run.findings, number=number)


def owns(viewer: Viewer, service: Service) -> bool:
    return owned_by(viewer).filter(id=service.id).exists()


def start(
    request: SignedInRequest, service: Service, rule: Callable[[Service, User], None]
) -> HttpResponse:
    """Leads to the run that the rule starts, or back to the service with the reason for none."""
    try:
        rule(service, request.user)
    except ValidationError as error:
        return turned_back(request, error, service)
    return redirect(latest_run(service))


def latest_run(service: Service, purpose: Purpose | None = None) -> Run:
    runs = auditions_of(service)
    return (runs.filter(purpose=purpose) if purpose else runs).latest("number")


def with_certificates(services: QuerySet[Service]) -> QuerySet[Service]:
    """Gives each service `valid_certificates`, a list of one or none."""
    valid = Certificate.objects.filter(status=Standing.VALID)
    return services.prefetch_related(Prefetch("certificates", valid, "valid_certificates"))
