"""What anyone may read."""

from importlib.resources import files

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from frontend.views.common import page_of, with_certificates
from registry.services import listing
from registry.uddi.directory import filtered, filters

NATIVE_FORMATS = ("protocol", "suite", "audition")


@require_safe
def directory(request: HttpRequest) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    services = with_certificates(filtered(listing.search(listing.listed(), query), request.GET))
    context = {"query": query, "page": page_of(request, services), "filters": filters(request.GET)}
    return render(request, "directory.html", context)


@require_safe
def native_schema(request: HttpRequest, name: str) -> HttpResponse:
    """Editors that run in a browser fetch these from other origins."""
    if name not in NATIVE_FORMATS:
        raise Http404
    schema = files("registry.descriptions.formats.native") / "schemas" / f"{name}.schema.json"
    headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "public, max-age=3600"}
    return HttpResponse(schema.read_bytes(), "application/schema+json", headers=headers)
