"""Passes one of a client's calls on to the service. Anything can host it."""

import re
from collections.abc import Callable, Mapping
from time import time
from urllib.parse import unquote, urlsplit, urlunsplit

from certification.engine.bindings.serving import (
    MOST_BYTES,
    WSDL_QUERY,
    Incoming,
    Reply,
    in_plain_text,
    too_large,
)
from certification.engine.credentials.signer import Signer
from certification.engine.options import Options
from certification.engine.recording.grouping import CASE_HEADER
from certification.engine.recording.traffic import Passage
from portal.network.client import fetch
from portal.network.messages import Failure, Request, Response

# These are about one connection, or about a body that has been unpacked on the way.
NOT_PASSED = frozenset(
    {"host", "connection", "keep-alive", "transfer-encoding", "te", "trailer", "upgrade", "expect"}
    | {"content-length", "accept-encoding", "proxy-authorization", "proxy-connection", CASE_HEADER}
)
NOT_RETURNED = NOT_PASSED | {"content-encoding", "date", "server"}
COOKIE_SCOPE = re.compile(r";\s*(domain=[^;]*|path=[^;]*|secure\b)", re.IGNORECASE)
METHOD = re.compile(r"GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS")


def relay(
    options: Options, request: Incoming, address: str, send: Callable[..., Response] = fetch
) -> tuple[Reply, Passage | None]:
    """Makes one call, under the endpoint only. `address` is where the client reaches this relay.

    The passage is None where the service gave no answer.
    """
    if refusal := _refusal(request):
        return refusal, None
    headers = {name.lower(): value for name, value in request.headers.items()}
    lines = tuple(f"{name}: {value}" for name, value in headers.items() if name not in NOT_PASSED)
    call = Request(
        request.method, _url(options.endpoint, request.target), lines, request.body or None
    )
    at = time()
    response = send(call, options.policy, options.timeout, MOST_BYTES, Signer(options).tls)
    if response.failure:
        status = 504 if response.failure is Failure.TIMED_OUT else 502
        return in_plain_text(status, f"The service did not answer: {response.cause}."), None
    passage = Passage(
        method=request.method,
        target=request.target,
        headers=headers,
        body=request.body,
        status=response.status,
        answer_headers=response.headers,
        answer=response.body,
        at=at,
        seconds=response.seconds,
    )
    return _reply(request, response, options.endpoint.rstrip("/"), address.rstrip("/")), passage


def _refusal(request: Incoming) -> Reply | None:
    path = request.target.partition("?")[0]
    if len(request.body) > MOST_BYTES:
        return too_large()
    if not METHOD.fullmatch(request.method):
        return in_plain_text(405, f"The method {request.method} is not passed on.")
    segments = re.split(r"[/\\;]", unquote(unquote(path)))
    if (
        path[:1] not in ("", "/")
        or ".." in segments
        or not _is_clean(request.target, request.headers)
    ):
        return in_plain_text(400, "Only plain paths below the service's address are passed on.")
    return None


def _is_clean(target: str, headers: Mapping[str, str]) -> bool:
    return not re.search(r"[\r\n\0]", "".join((target, *headers, *headers.values())))


def _url(endpoint: str, target: str) -> str:
    base, (path, _, query) = urlsplit(endpoint), target.partition("?")
    whole = base.path if path in ("", "/") else base.path.rstrip("/") + path
    return urlunsplit(
        (base.scheme, base.netloc, whole, "&".join(filter(None, (base.query, query))), "")
    )


def _reply(request: Incoming, response: Response, endpoint: str, address: str) -> Reply:
    """A WSDL, a redirect and a cookie are pointed at the relay, so that the client stays."""
    headers = []
    for name, value in response.headers:
        if name.lower() == "set-cookie":
            headers.append(
                (name, f"{COOKIE_SCOPE.sub('', value)}; Path={urlsplit(address).path or '/'}")
            )
        elif name.lower() == "location":
            headers.append((name, _pointed(value, endpoint, address)))
        elif name and name.lower() not in NOT_RETURNED:
            headers.append((name, value))
    body = response.body
    if request.method == "GET" and WSDL_QUERY.fullmatch(request.target.partition("?")[2]):
        body = body.replace(endpoint.encode(), address.encode())
    return Reply(response.status, headers, body)


def _pointed(location: str, endpoint: str, address: str) -> str:
    """A whole address stays whole, and a path stays a path."""
    theirs, ours = endpoint.partition("?")[0].rstrip("/"), address
    if location.startswith("/") and not location.startswith("//"):
        theirs, ours = urlsplit(theirs).path, urlsplit(ours).path
    is_below = location.startswith(theirs) and location[len(theirs) :][:1] in ("", "/", "?")
    return ours + location.removeprefix(theirs) if is_below else location
