"""What the views share."""

import io
from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import Prefetch, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import slugify

from certification.certificates.models import Certificate, Standing
from certification.runs.models import Finding, Run
from certification.runs.queue import auditions_of
from portal.accounts.models import User, Viewer
from portal.sandbox.plain import Plain
from registry.services.listing import owned_by
from registry.services.models import Service
from registry.specifications.depicting import FORMS
from registry.specifications.derived import export_of, published_files
from registry.specifications.uploads import zipped

PAGE_SIZE = 24


class SignedInRequest(HttpRequest):
    user: User


def page_of(
    request: HttpRequest, rows: QuerySet[Any] | list[Any], size: int = PAGE_SIZE
) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def owned(request: SignedInRequest, service_id: UUID) -> Service:
    return get_object_or_404(owned_by(request.user), id=service_id)


def entry_of(service: Service, part: str, number: int) -> Plain:
    """One of the specification's operations, protocols or suites."""
    entries = service.specification.summary[part]
    if not 1 <= number <= len(entries):
        raise Http404
    return dict(entries[number - 1])


def drawing_of(service: Service, number: int) -> Plain:
    if not (protocol := entry_of(service, "protocols", number))["drawn"]:
        raise Http404
    return protocol


def lint_of(service: Service, protocol: Plain) -> list[Plain]:
    """The warnings about its file, and the gaps that an export brought along from a drawing."""
    warnings = service.specification.summary["warnings"]
    return [
        each
        for each in warnings
        if each["file"] == protocol["file"] or any(each["message"] in g for g in protocol["gaps"])
    ]


def warnings_for(viewer: Viewer, service: Service) -> list[Plain]:
    """Only the provider learns the names of files that merely came along."""
    summary = service.specification.summary
    hidden = set(summary["unused"]) if summary["unused"] and not owns(viewer, service) else ()
    return [each for each in summary["warnings"] if each["file"] not in hidden]


def may_download(viewer: Viewer, service: Service) -> bool:
    """For one who may see the service."""
    return not service.specification.summary["confidential"] or owns(viewer, service)


def archive_of(viewer: Viewer, service: Service) -> FileResponse:
    """Raises `ValidationError` if the copy for others cannot be made."""
    if not may_download(viewer, service):
        raise Http404
    specification = service.specification
    files = specification.contents() if owns(viewer, service) else published_files(specification)
    return FileResponse(io.BytesIO(zipped(files)), as_attachment=True, filename="specification.zip")


def exported(viewer: Viewer, service: Service, part: str, number: int, form: str) -> FileResponse:
    """A SoapUI project's requests may hold passwords, so its suites are as private as it is."""
    if form not in FORMS.get(part, ()) or (part == "suites" and not may_download(viewer, service)):
        raise Http404
    stem = slugify(entry_of(service, part, number)["name"])[:60] or "exported"
    suffix = f"{part.removesuffix('s')}.yaml" if form == "yaml" else form
    return download(export_of(service.specification, part, number, form), f"{stem}.{suffix}")


def reproducer(run: Run, number: int, form: str) -> FileResponse:
    """A finding as a `suite` or as `curl` commands."""
    suffix = {"suite": "suite.yaml", "curl": "sh"}.get(form)
    if not (suffix and (text := getattr(finding_of(run, number), form))):
        raise Http404
    return download(text, f"finding-{number}.{suffix}")


def finding_of(run: Run, number: int) -> Finding:
    return get_object_or_404(run.findings, number=number)


def download(text: str, name: str) -> FileResponse:
    """Users wrote the text, so it has a type that no browser shows or runs."""
    content, kind = io.BytesIO(text.encode()), "application/octet-stream"
    return FileResponse(content, as_attachment=True, filename=name, content_type=kind)


def owns(viewer: Viewer, service: Service) -> bool:
    return owned_by(viewer).filter(id=service.id).exists()


def start(request: HttpRequest, service: Service, rule: Callable[[Service], None]) -> HttpResponse:
    """Leads to the run that the rule starts, or back to the service with the reason for none."""
    try:
        rule(service)
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
        return redirect(service)
    return redirect(auditions_of(service).latest("number"))


def with_certificates(services: QuerySet[Service]) -> QuerySet[Service]:
    """Gives each service `valid_certificates`, a list of one or none."""
    valid = Certificate.objects.filter(status=Standing.VALID)
    return services.prefetch_related(Prefetch("certificates", valid, "valid_certificates"))
