"""Guards that apply to every request."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from portal.network.names import looked_up_once

POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)

View = Callable[[HttpRequest], HttpResponse]
Application = Callable[[Any, Any, Any], Awaitable[None]]


def content_security_policy(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


def look_names_up_once(get_response: View) -> View:
    """Else a stranger's slow name server could hold the database's write lock."""
    return looked_up_once()(get_response)
