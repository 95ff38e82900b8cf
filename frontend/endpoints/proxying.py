"""Serves the proxies' addresses ahead of Django, whose own work would outweigh a proxy's."""

import re
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any
from uuid import UUID

from django.conf import settings

from certification.engine.bindings.serving import DROPPED, Incoming, Reply, in_plain_text
from certification.engine.mock.host import serve
from certification.proxies import switchboard
from certification.runs.job import MOCK_HEADER
from frontend.endpoints.hosted import inert, without_our_cookies
from frontend.guards.middleware import Application
from registry.services.proxies import ROOT, read_address

CALLS_AT_ONCE = 128
CALLS_OF_A_SERVICE = 48
# A caller may need these of the real dependency. Those left out command a server in front of us.
OWN_HEADER = re.compile(
    r"link|content-range|x-(?!accel|sendfile|lighttpd|litespeed|reproxy|envoy)[a-z0-9-]+",
    re.IGNORECASE,
)


def serve_proxies(application: Application) -> Application:
    pool, waiting = ThreadPoolExecutor(CALLS_AT_ONCE, "Proxy"), Counter[UUID]()

    async def routed(scope: Any, receive: Any, send: Any) -> None:
        nonlocal waiting
        if not scope["path"].startswith(ROOT):
            await application(scope, receive, send)
            return
        callers: list[UUID] = []

        def respond(
            method: str, target: str, headers: Mapping[str, str], body: bytes
        ) -> Reply | Future[Reply]:
            if not (found := read_address(target)):
                return _inert(in_plain_text(404, "There is no proxy at this address."))
            service_id, target_id, rest = found
            if waiting[service_id] >= CALLS_OF_A_SERVICE:
                return _inert(in_plain_text(503, "This service has too many calls under way."))
            callers.append(service_id)
            waiting.update(callers)
            rest = rest if rest.startswith("/") else f"/{rest}"
            request = Incoming(method, rest, without_our_cookies(headers), body)
            return pool.submit(lambda: _inert(switchboard.answer(service_id, target_id, request)))

        try:
            await serve(respond, scope, receive, send)
        finally:
            waiting -= Counter(callers)

    return routed


def _inert(reply: Reply) -> Reply:
    """As a hosted mock's answer, with cookies, which are confined to the proxy's path."""
    if reply.status == DROPPED.status:
        return reply
    response = inert(reply)
    del response[MOCK_HEADER]
    ours = (f"{settings.SESSION_COOKIE_NAME}=", f"{settings.CSRF_COOKIE_NAME}=")
    cookies = [
        (name, value)
        for name, value in reply.headers
        if name.lower() == "set-cookie" and value.isprintable()
        if not any(each in value.replace(" ", "") for each in ours)
    ]
    for name, value in reply.headers:
        if OWN_HEADER.fullmatch(name) and value.isprintable():
            response.setdefault(name, value)
    return Reply(response.status_code, [*response.items(), *cookies], reply.body)
