"""Bounds what a request may send before Django sees it.

Django stores a whole body, however large, and takes a thread before any of its own checks.
"""

import asyncio
import io
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any
from weakref import WeakValueDictionary

from asgiref.sync import sync_to_async
from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.core.handlers.asgi import ASGIRequest
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from rest_framework.permissions import SAFE_METHODS

from frontend.guards.middleware import POLICY, Application
from frontend.guards.throttling import UNLIMITED, address_of, client_of, refusal
from portal.accounts.allowances import Allowance, wait_for
from registry.descriptions.files.bundle import MAX_BYTES

MAX_BODY_BYTES = MAX_BYTES + (8 << 20)
MAX_CALL_BYTES = 8 << 20  # where no files are taken; each such endpoint has a lower limit too
LARGE_BYTES = 1 << 20
WRITES_AT_ONCE = 3  # well within each of `frontend.guards.lanes`
WAIT_SECONDS = 60
SILENT_SECONDS = 30
# A run sets the pace of these, so they cannot be made to wait.
CALLS = (*UNLIMITED, "/adapters/", "/uddi/inquiry", "/uddi/security")


def admit(application: Application) -> Application:
    seats = WeakValueDictionary[str, asyncio.Semaphore]()

    async def admitted(scope: Any, receive: Any, send: Any) -> None:
        takes_files = scope["method"] not in SAFE_METHODS and not scope["path"].startswith(CALLS)
        most = MAX_BODY_BYTES if takes_files else MAX_CALL_BYTES
        if int(dict(scope["headers"]).get(b"content-length", 0)) > most:
            await _answer(send, _too_large(most))
            return
        proceed = partial(application, scope, _Body(receive, send, most).receive, send)
        if not (takes_files and settings.INCOMING_LIMITS):
            await proceed()
            return
        try:
            request = ASGIRequest(scope, io.BytesIO())
        except ValueError:
            await _answer(send, HttpResponse("This request cannot be read.", "text/plain", 400))
            return
        client, seconds = await sync_to_async(_count, thread_sensitive=False)(request)
        own = seats.setdefault(client, asyncio.Semaphore(WRITES_AT_ONCE))
        if seconds or not await _seated(own):
            refuse = sync_to_async(refusal, thread_sensitive=False)
            await _answer(send, await refuse(request, seconds or WAIT_SECONDS))
            return
        try:
            await proceed()
        finally:
            own.release()

    return admitted


class _Body:
    """Ends a request whose body grows too large, or stops coming."""

    def __init__(self, receive: Any, send: Any, most: int) -> None:
        self._receive, self._send, self._most = receive, send, most
        self._size, self._is_whole = 0, False

    async def receive(self) -> Any:
        if self._is_whole:
            return await self._receive()
        try:
            async with asyncio.timeout(SILENT_SECONDS):
                message = await self._receive()
        except TimeoutError:
            text = f"Nothing more of this request came for {SILENT_SECONDS} s. Send it again."
            return await self._refuse(HttpResponse(text, "text/plain", 408))
        self._size += len(message.get("body", b""))
        self._is_whole = not message.get("more_body")
        return await self._refuse(_too_large(self._most)) if self._size > self._most else message

    async def _refuse(self, response: HttpResponse) -> dict[str, str]:
        await _answer(self._send, response)
        return {"type": "http.disconnect"}


def _count(request: ASGIRequest) -> tuple[str, int]:
    """Who sends the request, and for how many seconds they may upload nothing."""
    try:
        client = client_of(request, partial(_signed_in, request))
    except DatabaseError:
        client = address_of(request)  # Django will say that the database is away
    finally:
        connection.close()
    is_large = int(request.headers.get("Content-Length") or 0) > LARGE_BYTES
    is_upload = is_large or request.content_type == "multipart/form-data"
    return client, wait_for(Allowance("upload", client)) if is_upload else 0


def _signed_in(request: HttpRequest) -> Any:
    """Only reads the session. Checking it here would change it behind Django's back."""
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    return import_module(settings.SESSION_ENGINE).SessionStore(key).get(SESSION_KEY)


async def _seated(seats: asyncio.Semaphore) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(WAIT_SECONDS):
            return await seats.acquire()
    return False


def _too_large(most: int) -> HttpResponse:
    limit = f"A specification may hold {MAX_BYTES >> 20} MB."
    limit = limit if most == MAX_BODY_BYTES else "This address takes no files."
    return HttpResponse(f"This request is too large. {limit}", "text/plain", 413)


async def _answer(send: Any, response: HttpResponse) -> None:
    response["Content-Security-Policy"] = POLICY
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
