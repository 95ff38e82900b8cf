"""UDDI's three addresses, the files that its tModels point to, and a publisher's page."""

import io
from uuid import UUID

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from frontend.downloads import zip_download
from frontend.views.common import SignedInRequest, page_of
from portal.accounts.tokens import bearer_of
from registry.specifications.models import Specification
from registry.specifications.reading import Files
from registry.standards.catalogue import claimable
from registry.uddi import node
from registry.uddi.keys import key_of
from registry.uddi.overview import entries_of, files_for, why_pending

NEWEST_VERSIONS = 5


@csrf_exempt
@require_POST
def endpoint(request: HttpRequest, api: str) -> HttpResponse:
    """It never acts on the session: a caller is whoever the call's authInfo says."""
    status, envelope = node.respond(api, request.read(node.MOST_BYTES + 1))
    is_upload = request.content_type == "multipart/form-data"
    response = HttpResponse(envelope, "text/xml; charset=utf-8", 415 if is_upload else status)
    # SOAP sends every fault as 500, which Django would log as an error of ours.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response


@login_required
@require_safe
def overview(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, entries_of(request.user))
    context = {
        "addresses": {api: settings.PORTAL_URL + reverse(f"uddi_{api}") for api in node.APIS},
        "page": page,
        "entries": [(each, why_pending(each)) for each in page],
        "versions": [(each, key_of(each.id)) for each in claimable()[:NEWEST_VERSIONS]],
    }
    return render(request, "uddi/overview.html", context)


@require_safe
def archive(request: HttpRequest, specification_id: UUID) -> FileResponse:
    return zip_download(_readable(request, specification_id), "specification.zip")


@require_safe
def file(request: HttpRequest, specification_id: UUID, name: str) -> FileResponse:
    """Under its own name, so that relative imports work, and of a type that no browser runs."""
    if (content := dict(_readable(request, specification_id)).get(name)) is None:
        raise Http404
    return FileResponse(io.BytesIO(content), content_type="text/plain; charset=utf-8")


def _readable(request: HttpRequest, specification_id: UUID) -> Files:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    viewer = (scheme.lower() == "bearer" and bearer_of(secret)) or request.user
    try:
        files = files_for(viewer, get_object_or_404(Specification, id=specification_id))
    except ValidationError as error:
        raise Http404 from error
    if not files:
        raise Http404
    return files
