"""Bounds the requests that Django works on at once. Each takes a thread and a connection."""

import asyncio
from contextlib import AsyncExitStack
from typing import Any

from frontend.guards.middleware import Application

# Apart, so that neither a crowd of open pages nor slow uploads keep a reader waiting.
WIDTHS = {"live": 2, "upload": 8, "other": 24}
# These bound their own callers, or must answer however busy the portal is.
UNBOUNDED = ("/healthz", "/livez", "/mocks/", "/recording-proxy/", "/static/")

_lanes = {name: asyncio.Semaphore(width) for name, width in WIDTHS.items()}


def in_lanes(application: Application) -> Application:
    """A place is held from a request's last byte to its answer's first, so not by a slow client."""

    async def queued(scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(UNBOUNDED):
            await application(scope, receive, send)
            return
        async with AsyncExitStack() as place:

            async def received() -> Any:
                message = await receive()
                if message["type"] == "http.request" and not message.get("more_body"):
                    await place.enter_async_context(_lane_of(dict(scope["headers"])))
                return message

            async def sent(message: Any) -> None:
                await place.aclose()
                await send(message)

            await application(scope, received, sent)

    return queued


def _lane_of(headers: dict[bytes, bytes]) -> asyncio.Semaphore:
    is_upload = headers.get(b"content-type", b"").startswith(b"multipart/")
    name = "upload" if is_upload else "live" if b"audition-live" in headers else "other"
    return _lanes[name]
