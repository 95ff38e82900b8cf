"""A certificate's public page, and the keys that verify it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from certification.certificates.models import Certificate
from certification.certificates.signing import key_set
from registry.services import listing


@require_safe
def certificate(request: HttpRequest, certificate_id: UUID) -> HttpResponse:
    found = get_object_or_404(Certificate, id=certificate_id)
    context = {
        "certificate": found,
        "claims": found.claims,
        "service": listing.visible_to(request.user).filter(id=found.service_id).first(),
        "owned": listing.owned_by(request.user).filter(id=found.service_id).exists(),
    }
    return render(request, "certificates/certificate.html", context)


@require_safe
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse(key_set(), headers={"Access-Control-Allow-Origin": "*"})
