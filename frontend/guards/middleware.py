"""The small middleware that applies to every request."""

from collections.abc import Awaitable, Callable
from datetime import UTC
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from portal.network.names import looked_up_once

POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
ZONE_COOKIE = "audition_zone"  # set by `zone.js`

View = Callable[[HttpRequest], HttpResponse]
Application = Callable[[Any, Any, Any], Awaitable[None]]

_zones = cache(available_timezones)


def is_for_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def content_security_policy(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


def look_names_up_once(get_response: View) -> View:
    """Else a stranger's slow name server could hold the database's write lock."""
    return looked_up_once()(get_response)


def in_readers_zone(get_response: View) -> View:
    """Pages show and read times in the browser's time zone. The API keeps to UTC."""

    def respond(request: HttpRequest) -> HttpResponse:
        name = "" if is_for_api(request) else request.COOKIES.get(ZONE_COOKIE)
        with timezone.override(ZoneInfo(name) if name and name in _zones() else UTC):
            return get_response(request)

    return respond
