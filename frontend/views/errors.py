"""The answer to a request that failed on our side."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from certification.proxies.spells import end_spell
from frontend.guards.middleware import is_for_api
from portal.outages import is_outage

RETRY_SECONDS = 5
AWAY = "A part of the portal is away, or out of room. Try again in a moment."


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception. It must not need the database."""
    if not ((error := sys.exception()) and is_outage(error)):
        return defaults.server_error(request)
    end_spell()
    headers = {"Retry-After": str(RETRY_SECONDS)}
    if is_for_api(request):
        return JsonResponse({"detail": AWAY}, status=503, headers=headers)
    return HttpResponse(render_to_string("503.html"), status=503, headers=headers)
