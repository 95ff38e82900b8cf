"""What mocks, adapters and proxies share as endpoints that the portal hosts for outsiders."""

import re
from collections.abc import Mapping

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from certification.engine.bindings.serving import MOST_BYTES, Incoming, Reply
from certification.runs.job import MOCK_HEADER

# A user chooses what is answered, and the answer comes from the portal's origin.
INERT = {
    "Content-Security-Policy": "sandbox; default-src 'none'; frame-ancestors 'none'",
    "Content-Disposition": "attachment",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
    MOCK_HEADER: "true",
}
# Any other header may mean something to a browser, or to a proxy in front of the portal.
PASSED_ON = re.compile(
    r"allow|audition-reason|etag|last-modified|location|retry-after|(x-)?rate-?limit[\w-]*"
    r"|x-(request|correlation|trace|total|next|page|per|api|expires)[\w-]*",
    re.IGNORECASE,
)
DATA_TYPES = re.compile(
    r"(application/([\w.-]+\+)?json|application/(soap\+|problem\+|vnd[\w.-]+\+)?xml"
    r"|application/(octet-stream|x-www-form-urlencoded)|text/(xml|plain|csv)"
    r"|multipart/(related|form-data))(;[ \w=\"'.+:/<>@;-]*)?",
    re.IGNORECASE | re.ASCII,
)


def inert(reply: Reply) -> HttpResponse:
    given = {name.lower(): each for name, each in reply.headers if each.isprintable()}
    headers = {name: each for name, each in given.items() if PASSED_ON.fullmatch(name)}
    if 300 <= reply.status < 400:
        headers.pop("location", None)
    kind = given.get("content-type", "")
    kind = kind if DATA_TYPES.fullmatch(kind) else "application/octet-stream"
    status = reply.status if 200 <= reply.status < 600 else 502
    response = HttpResponse(reply.body, kind, status, headers=headers | INERT)
    response._has_been_logged = True  # type: ignore[attr-defined]  # a SOAP fault is no error of ours
    return response


def call_of(request: HttpRequest, token: str) -> Incoming:
    raw = getattr(request, "scope", {}).get("raw_path", b"").decode("latin-1") or request.path
    path, query = raw.partition(token)[2] or "/", request.META.get("QUERY_STRING")
    target, headers = f"{path}?{query}" if query else path, without_our_cookies(request.headers)
    return Incoming(request.method or "GET", target, headers, request.read(MOST_BYTES + 1))


def without_our_cookies(given: Mapping[str, str]) -> dict[str, str]:
    ours = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    headers = {name.lower(): value for name, value in given.items()}
    cookies = headers.pop("cookie", "").split(";")
    if theirs := ";".join(e for e in cookies if e.partition("=")[0].strip() not in ours):
        headers["cookie"] = theirs.strip()
    return headers
