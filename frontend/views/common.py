"""What the views share."""

import io
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import Prefetch, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from certification.certificates.models import Certificate, Standing
from portal.accounts.models import User, Viewer
from portal.sandbox.plain import Plain
from registry.services.listing import owned_by
from registry.services.models import Service
from registry.specifications.uploads import zipped

PAGE_SIZE = 24


class SignedInRequest(HttpRequest):
    user: User


def page_of(
    request: HttpRequest, rows: QuerySet[Any] | list[Any], size: int = PAGE_SIZE
) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def operation_of(service: Service, number: int) -> Plain:
    operations = service.specification.summary["operations"]
    if not 1 <= number <= len(operations):
        raise Http404
    return dict(operations[number - 1])


def may_download(viewer: Viewer, service: Service) -> bool:
    """For one who may see the service."""
    return not service.specification.summary["confidential"] or _owns(viewer, service)


def archive_of(viewer: Viewer, service: Service) -> FileResponse:
    """A folder may bring along files that were never meant for others, who do not get them."""
    if not may_download(viewer, service):
        raise Http404
    withheld = () if _owns(viewer, service) else service.specification.summary["unused"]
    files = [each for each in service.specification.contents() if each[0] not in withheld]
    return FileResponse(io.BytesIO(zipped(files)), as_attachment=True, filename="specification.zip")


def _owns(viewer: Viewer, service: Service) -> bool:
    return owned_by(viewer).filter(id=service.id).exists()


def start(request: HttpRequest, service: Service, rule: Callable[[Service], None]) -> HttpResponse:
    """Leads to the run that the rule starts, or back to the service with the reason for none."""
    try:
        rule(service)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(service)
    return redirect(service.runs.latest("number"))


def with_certificates(services: QuerySet[Service]) -> QuerySet[Service]:
    """Gives each service `valid_certificates`, a list of one or none."""
    valid = Certificate.objects.filter(status=Standing.VALID)
    return services.prefetch_related(Prefetch("certificates", valid, "valid_certificates"))
