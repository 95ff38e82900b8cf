"""The first middleware: it answers probes, and counts and logs every other request."""

import logging
from time import perf_counter
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from frontend.guards.middleware import View
from frontend.views import probes
from portal.telemetry import logs, metrics

# These come by plain HTTP to the server's own address, which the later middleware would refuse.
PROBES = {"/livez": probes.live, "/healthz": probes.ready, "/metrics": probes.metrics}
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")

logger = logging.getLogger(__name__)


def observe(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        if probe := PROBES.get(request.path_info.rstrip("/")):
            return probe(request)
        began = perf_counter()
        response = get_response(request)
        _note(request, response.status_code, perf_counter() - began)
        return response

    return respond


def _note(request: HttpRequest, status: int, seconds: float) -> None:
    """A path or query may hold a token, so only the route's name and its ids are told."""
    match = request.resolver_match
    route = match.view_name if match else "other"
    metrics.REQUESTS.labels(route, status).inc()
    metrics.REQUEST_SECONDS.observe(seconds)
    if logger.isEnabledFor(logging.INFO) and (match or status >= 400):
        given = match.kwargs if match else {}
        ids = {name: value for name, value in given.items() if isinstance(value, UUID)}
        if route.startswith("api:run-") and "pk" in ids:
            ids["run_id"] = ids.pop("pk")
        method = request.method if request.method in METHODS else "other"
        with logs.about(route=route, status=status, seconds=round(seconds, 4), **ids):
            logger.info("%s %s %d", method, route, status)
