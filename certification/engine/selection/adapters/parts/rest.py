"""Calls a REST service with the standard library alone."""

import json
import urllib.error
import urllib.request
from collections.abc import Mapping
from decimal import Decimal
from typing import Any
from urllib.parse import quote, urlencode

from certification.engine.selection.adapters.parts.program import Fault


class NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would take the credentials elsewhere."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Wire:
    def __init__(self, endpoint: str, headers: Mapping[str, str], timeout: float, about: Any):
        self._endpoint, self._headers, self._timeout = endpoint.rstrip("/"), headers, timeout
        self._opener = urllib.request.build_opener(NoRedirects, urllib.request.HTTPCookieProcessor)

    def call(self, how: Mapping[str, Any], request: dict[str, Any]) -> Any:
        try:
            with self._opener.open(self._request(how, request), timeout=self._timeout) as answer:
                text = answer.read().decode(answer.headers.get_content_charset("utf-8"))
                is_json = "json" in answer.headers.get_content_type()
        except urllib.error.HTTPError as error:
            if 400 <= error.code < 500:
                raise Fault(error.read().decode(errors="replace"), [str(error.code)]) from error
            raise
        return json.loads(text, parse_float=Decimal) if is_json and text else text or None

    def _request(self, how: Mapping[str, Any], request: dict[str, Any]) -> urllib.request.Request:
        path, query, cookies = how["path"], list[tuple[str, str]](), []
        headers = {"Accept": "application/json, */*;q=0.1"}
        for field, (name, place, delimiter) in how["parameters"].items():
            if (value := request.get(field)) is None:
                continue
            texts = _texts(value)
            joined = (delimiter or ",").join(texts)
            if place == "path":
                path = path.replace(
                    f"{{{name}}}",
                    quote(joined, safe="") if joined.strip(".") else "%2E" * len(joined),
                )
            elif place == "query" and isinstance(value, dict):
                query += [(f"{name}[{k}]" if delimiter else k, _text(v)) for k, v in value.items()]
            elif place == "query":
                query += [(name, each) for each in ([joined] if delimiter else texts)]
            elif place == "cookie":
                cookies.append(f"{name}={quote(joined, safe='')}")
            else:
                headers[name] = joined
        headers |= {"Cookie": "; ".join(cookies)} if cookies else {}
        headers |= {"Content-Type": how["media_type"]} if how["media_type"] else {}
        mark = ("&" if "?" in path else "?") * bool(query)
        url, body = self._endpoint + path + mark + urlencode(query), _body(how, request)
        return urllib.request.Request(url, body, headers | {**self._headers}, method=how["method"])


def _body(how: Mapping[str, Any], request: dict[str, Any]) -> bytes | None:
    if not how["media_type"]:
        return None
    fields = {name: request[field] for field, name in how["properties"].items() if field in request}
    content = request.get(how["whole_body"]) if how["whole_body"] else fields
    if "json" in how["media_type"]:
        return _json(content).encode()
    if isinstance(content, dict):
        return urlencode({name: _texts(each) for name, each in content.items()}, True).encode()
    return _text(content).encode()


def _json(value: Any) -> str:
    """Unlike `json.dumps`, it keeps every digit of a decimal."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(k)}:{_json(each)}" for k, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(_json, value))}]"
    return _text(value) if isinstance(value, Decimal) else json.dumps(value, default=_text)


def _texts(value: Any) -> list[str]:
    return [_text(each) for each in (value if isinstance(value, list) else [value])]


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)
