"""What load balancers and Prometheus ask."""

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from certification.certificates.models import SigningKey
from certification.supervision.exposition import exposition


@require_safe
@never_cache
def live(request: HttpRequest) -> HttpResponse:
    """Asks nothing of the database, since a restart would not bring that back."""
    return JsonResponse({"live": True})


@require_safe
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    """Asks nothing of Redis, without which pages are still served."""
    try:
        is_ready = SigningKey.objects.exists()
    except Error:
        is_ready = False
    return JsonResponse({"ready": is_ready}, status=200 if is_ready else 503)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponse("Set AUDITION_METRICS_TOKEN to have metrics.", "text/plain", 404)
    shown = request.headers.get("Authorization", "")
    if not constant_time_compare(shown, f"Bearer {settings.METRICS_TOKEN}"):
        challenge = {"WWW-Authenticate": "Bearer"}
        return HttpResponse("Send the metrics token.", "text/plain", 401, headers=challenge)
    try:
        return HttpResponse(exposition(), CONTENT_TYPE_PLAIN_0_0_4)
    except Error:
        return HttpResponse("The database is away.", "text/plain", 503)
