"""A service's testing facet: its page, its documents, and adding to it."""

from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from certification.facets import keeping, serving
from certification.facets.access import parts_visible_to, recordings_of
from certification.facets.models import Assertions, StoredSuite
from frontend.downloads import ZIP, download
from frontend.endpoints.hosted import INERT
from frontend.forms.facets import AddForm
from frontend.guards.roles import View
from frontend.views.acting import applied
from frontend.views.common import PAGE_SIZE, SignedInRequest, page_of
from portal.accounts.models import Viewer
from registry.descriptions.wording import series
from registry.services.listing import provided_by, visible_to
from registry.services.models import Service

RECENT_RECORDINGS = 5


def seen(request: HttpRequest, service_id: UUID) -> Service:
    return get_object_or_404(visible_to(request.user), id=service_id)


def provides(viewer: Viewer, service: Service) -> bool:
    return provided_by(viewer).filter(id=service.id).exists()


def document(view: View) -> View:
    """For a download that the sandbox writes, and may cut off."""

    @wraps(view)
    def serve(request: HttpRequest, **named: Any) -> HttpResponseBase:
        try:
            return view(request, **named)
        except ValidationError as error:
            return HttpResponse(" ".join(error.messages), "text/plain; charset=utf-8", 503)

    return require_safe(serve)


@require_safe
def overview(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service, viewer = seen(request, service_id), request.user
    suites, assertions = (
        serving.providers_first(rows.filter(service=service).defer("text"), service)
        for rows in (parts_visible_to(viewer, StoredSuite), parts_visible_to(viewer, Assertions))
    )
    may_read = service.has_open_files or provides(viewer, service)
    has_wsdl = may_read and service.specification.kind == "wsdl"
    context = {
        "service": service,
        "page": page_of(request, suites),
        "assertions": assertions[: 4 * PAGE_SIZE],
        "recordings": recordings_of(viewer).filter(service=service)[:RECENT_RECORDINGS],
        "facet_address": serving.facet_address(service),
        "wsdl_address": serving.wsdl_address(service) if has_wsdl else "",
    }
    return render(request, "facets/facet.html", context)


@login_required
def add(request: SignedInRequest, service_id: UUID) -> HttpResponse:
    service = seen(request, service_id)
    data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = AddForm(data, files, initial={"is_shared": provides(request.user, service)})
    form.fields["release"].widget.attrs["placeholder"] = service.release
    if added := applied(form, keeping.add, service, request.user):
        messages.success(request, f"Added {series(map(str, added))}.")
        return redirect("facet", service.id) if added[1:] else redirect(added[0])
    return render(request, "facets/add.html", {"service": service, "form": form})


@document
def file(request: HttpRequest, service_id: UUID, name: str) -> HttpResponse:
    return as_xml(serving.served_files(seen(request, service_id)).get(name, b""))


@document
def archive(request: HttpRequest, service_id: UUID) -> FileResponse:
    return as_zip(serving.archive(seen(request, service_id)))


@document
def wsdl(request: HttpRequest, service_id: UUID) -> HttpResponse:
    service = seen(request, service_id)
    return as_xml(serving.wsdl(request.user, service, request.GET.get("wsdl") or "0"))


def as_xml(content: bytes) -> HttpResponse:
    """Users wrote it, and XML can hold a page, so a browser must only save it."""
    if not content:
        raise Http404
    names = ("Content-Security-Policy", "Content-Disposition", "Cache-Control")
    return HttpResponse(content, "application/xml", headers={name: INERT[name] for name in names})


def as_zip(content: bytes) -> FileResponse:
    return download(content, "facet.zip", ZIP)
