"""Guards that apply to every request."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from portal.network.names import looked_up_once
from registry.descriptions.bundle import MAX_BYTES

POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
MAX_BODY_BYTES = MAX_BYTES + (8 << 20)
TOO_LARGE = f"This request is too large. A specification may hold {MAX_BYTES >> 20} MB.".encode()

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


def limit_body(application: Application) -> Application:
    """Django stores a whole body, however large, before any of its own checks see it."""

    async def limited(scope: Any, receive: Any, send: Any) -> None:
        stated = int(dict(scope["headers"]).get(b"content-length", 0))
        received = 0

        async def counted() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if max(stated, received) <= MAX_BODY_BYTES:
                return message
            headers = [(b"content-type", b"text/plain")]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": TOO_LARGE})
            return {"type": "http.disconnect"}

        await application(scope, counted, send)

    return limited
