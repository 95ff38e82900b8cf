"""A proxied call as evidence, without the caller's credentials for its dependency."""

import re
from dataclasses import replace
from functools import lru_cache
from urllib.parse import parse_qsl

from certification.engine.bindings.base import Answer
from certification.engine.bindings.serving import DROPPED, Heard, Incoming, Reply
from certification.engine.conversations.turns import call_text, exchange_between, outcome_text
from certification.engine.credentials.masking import MASK, Mask
from certification.engine.recording.unstable_fields import SECRET_NAME
from certification.engine.results import Exchange, Relayed, Source
from portal.network.messages import Failure, Request, Response
from registry.descriptions.values.shapes import Value
from registry.descriptions.wording import clipped

SHORTEST, LONGEST, MOST_CREDENTIALS = 8, 4096, 10
PLAIN_HEADERS = re.compile(
    r"accept.*|content-.*|soapaction|user-agent|allow|retry-after|audition-reason", re.IGNORECASE
)
NAMED_VALUES = (
    re.compile(r"(?P<lead><(?:[\w.-]{1,40}:)?(?P<name>[\w.-]{1,60})(?:\s[^<>]{0,300})?>)[^<]+"),
    re.compile(r'(?P<lead>"(?P<name>[\w.-]{1,60})"\s*:\s*")(?:[^"\\]|\\.)+'),
    re.compile(r"(?P<lead>(?:^|[?&])(?P<name>[\w.-]{1,60})=)[^&\s]+"),
)


def response_of(reply: Reply, seconds: float = 0) -> Response:
    if reply is DROPPED:
        return Response(failure=Failure.DROPPED, cause=Failure.DROPPED.value, seconds=seconds)
    return replace(Response.of(*reply), seconds=seconds)


def relayed(
    dependency: str,
    request: Incoming,
    heard: Heard | None,
    response: Response,
    answer: Answer | None,
    source: Source,
) -> Relayed:
    name = heard.responder.operation.name if heard else ""
    inputs = {key: _hidden(key, value) for key, value in heard.inputs.items()} if heard else {}
    path = clipped(request.target.partition("?")[0], 80)
    told = Relayed(
        dependency=dependency,
        operation=name,
        call=call_text(name, inputs) if heard else f"{request.method} {path}",
        outcome=outcome_text(response, answer) or f"status {response.status}",
        source=source,
        exchange=_exchange(request, response),
    )
    # A real dependency may repeat them anywhere in its answer.
    return told if source in ("mock", "refused") else _mask_of(*_credentials(request)).report(told)


def _credentials(request: Incoming) -> list[str]:
    headers = request.headers
    named = [*headers.items(), *parse_qsl(request.target.partition("?")[2])]
    values = [e.split()[-1] for name, e in named if e.strip() and _is_secret(name)]
    values += (each.partition("=")[2].strip() for each in headers.get("cookie", "").split(";"))
    return [each for each in values if SHORTEST <= len(each) <= LONGEST][:MOST_CREDENTIALS]


@lru_cache(maxsize=64)
def _mask_of(*secrets: str) -> Mask:
    return Mask(secrets)


def _exchange(request: Incoming, response: Response) -> Exchange:
    lines = tuple(f"{name}: {value}" for name, value in request.headers.items() if name != "host")
    told = exchange_between(Request(request.method, request.target, lines, request.body), response)
    return replace(
        told,
        url=_masked(told.url),
        request_headers=_masked_headers(told.request_headers),
        request_body=_masked(told.request_body),
        response_headers=_masked_headers(told.response_headers),
        response_body=_masked(told.response_body),
    )


def _masked_headers(headers: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(name, value if PLAIN_HEADERS.fullmatch(name) else MASK) for name, value in headers]


def _masked(text: str) -> str:
    for pattern in NAMED_VALUES:
        text = pattern.sub(lambda m: m["lead"] + MASK if _is_secret(m["name"]) else m[0], text)
    return text


def _hidden(name: str, value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _hidden(key, each) for key, each in value.items()}
    if isinstance(value, list):
        return [_hidden(name, each) for each in value]
    return MASK if value and _is_secret(name) else value


def _is_secret(name: str) -> bool:
    return name.lower().rpartition("-")[2] == "key" or SECRET_NAME.search(name) is not None
