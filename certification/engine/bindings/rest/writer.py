"""Writes the requests of one operation."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from urllib.parse import parse_qsl, quote, urlsplit

from certification.engine.bindings.rest.forms import is_file, multipart, url_encoded
from certification.engine.bindings.rest.styles import (
    for_cookie,
    for_header,
    for_url,
    pairs,
    single,
    text_of,
)
from portal.network.messages import Request
from registry.descriptions.formats.openapi.json_text import dumped, plain
from registry.descriptions.formats.openapi.media_types import is_json
from registry.descriptions.formats.openapi.messages import JSON
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.openapi.parameters import TEMPLATE, Style
from registry.descriptions.formats.openapi.schemas import Reading
from registry.descriptions.values.shapes import Fields, Value

IN_PATH = "/:@!$&'()*+,;=%"
METHODS_WITH_BODY = ("POST", "PUT", "PATCH")


class Missing(Enum):
    BODY = "no body, as opposed to JSON's null"


class Writer:
    def __init__(self, operation: RestOperation, endpoint: str) -> None:
        self.operation, self.inputs, self.body = operation, operation.inputs, operation.inputs.body
        base = urlsplit(endpoint)
        self._base = f"{base.scheme}://{base.netloc}{base.path.rstrip('/')}"
        # Documents tell apart operations on one path by a fragment or a fixed query.
        template, _, query = operation.path.partition("#")[0].partition("?")
        self._pieces = _pieces(template)
        self._query_pieces = _pieces(query)
        self._endpoint_query = base.query
        self._headers = {"Accept": _accepted(operation), **operation.fixed_headers}
        self._outside_path = [
            (field, parameter)
            for field, parameter in self.inputs.parameters.items()
            if parameter.location != "path"
        ]
        self._has_properties = bool(self.body) and not self.inputs.whole_body
        fields = self.inputs.record.fields if self.body and self.body.kind == "multipart" else {}
        self._files = frozenset(
            self.inputs.renamed.get(name, name) for name, f in fields.items() if is_file(f.shape)
        )

    def request(self, inputs: Fields) -> Request:
        query, headers = self._query_and_headers(inputs)
        content = None
        if (value := self.body_value(inputs)) is not Missing.BODY:
            headers["Content-Type"], text = self._content(value)
            content = text.encode(errors="backslashreplace")
        url = self._base + self._filled(self._pieces, inputs)
        if self._endpoint_query:
            query.insert(0, self._endpoint_query)
        return Request(
            self.operation.method,
            f"{url}?{'&'.join(query)}" if query else url,
            tuple([f"{name}: {text}" for name, text in headers.items()]),
            content,
        )

    def sample(self, inputs: Fields) -> Fields:
        """The request as a reader wants it: the query unescaped, a form as an object."""
        query, headers = self._query_and_headers(inputs)
        values: dict[str, list[str]] = {}
        for name, text in parse_qsl("&".join(query), keep_blank_values=True):
            values.setdefault(name, []).append(text)
        body = self.body_value(inputs)
        if self.body and body is not Missing.BODY:
            headers["Content-Type"] = self.body.media_type
        return {
            "method": self.operation.method,
            "path": self._filled(self._pieces, inputs),
            "query": {
                name: texts if len(texts) > 1 else texts[0] for name, texts in values.items()
            },
            "headers": headers,
            "body": None if body is Missing.BODY else body,
        }

    def garbled(self, inputs: Fields) -> Iterator[tuple[str, Request]]:
        if self.body is None or self.body.kind != "json":
            return
        request = self.request(inputs)
        if request.body is None:
            return
        text = request.body.decode()
        is_closed = text.endswith(("}", "]", '"'))
        contents = {"a body of JSON that is cut short": text[:-1] if is_closed else "{"}
        contents["a body that is not JSON"] = "<not json>"
        check = self.operation.api.check_of(self.body.schema, Reading.REQUEST)
        for phrase, value in (
            ("an array", [1]),
            ("an object", {}),
            ("a number", 1),
            ("null", None),
        ):
            is_other_type = text[0] != dumped(value)[0] and (is_closed or value != 1)
            # An optional body of null is commonly taken for no body.
            if is_other_type and not check.admits(value) and (value or self.body.required):
                contents[f"{phrase} in place of the body"] = dumped(value)
        if self.body.required:
            contents["an empty body, though one is required"] = ""
        for phrase, content in contents.items():
            yield phrase, replace(request, body=content.encode())

    def body_value(self, inputs: Fields) -> Value:
        if self.body is None:
            return Missing.BODY
        if not self._has_properties:
            return inputs.get(self.inputs.whole_body, Missing.BODY)
        properties = self.inputs.body_of(inputs)
        if self.body.required or not properties.keys() <= self.inputs.shared.keys():
            return properties
        # Where an empty object will do, it is likelier to be accepted than no body at all.
        check = self.operation.api.check_of(self.body.schema, Reading.REQUEST)
        wanted = self.operation.method in METHODS_WITH_BODY and self.body.kind == "json"
        return properties if wanted and check.admits(plain(properties)) else Missing.BODY

    def _filled(self, pieces: list[str], inputs: Fields) -> str:
        filled = pieces.copy()
        for index in range(1, len(pieces), 2):
            name = pieces[index]
            text = single(name, inputs.get(name), self.inputs.parameters[name].style, for_url)
            filled[index] = text.replace(".", "%2E") if text in (".", "..") else text
        return "".join(filled)

    def _query_and_headers(self, inputs: Fields) -> tuple[list[str], dict[str, str]]:
        query = [self._filled(self._query_pieces, inputs)] if self._query_pieces != [""] else []
        headers = self._headers.copy()
        cookies: list[str] = []
        for field, parameter in self._outside_path:
            if (value := inputs.get(field)) is None:
                continue
            name, style = parameter.name, parameter.style
            if parameter.location == "query":
                query += map("=".join, pairs(name, value, style, for_url))
            elif parameter.location == "cookie":
                cookies += map("=".join, pairs(name, value, style, for_cookie))
            elif value not in ([], {}):
                headers[name] = single(name, value, style, for_header).strip(" ")
        if cookies:
            headers["Cookie"] = "; ".join(cookies)
        if not self._has_properties:
            for name in (each for each in inputs if each not in self.inputs.record.fields):
                query += map("=".join, pairs(name, inputs[name], Style(), for_url))
        return query, headers

    def _content(self, value: Value) -> tuple[str, str]:
        assert self.body
        if self.body.kind == "json":
            return self.body.media_type, dumped(value)
        if self.body.kind == "text" or not isinstance(value, dict):
            return self.body.media_type, text_of(value)
        if self.body.kind == "form":
            return self.body.media_type, url_encoded(self.body, value)
        return multipart(self.body, value, self._files)


def _pieces(template: str) -> list[str]:
    """Literal text and the names of parameters, by turns."""
    pieces = TEMPLATE.split(template)
    pieces[::2] = [quote(piece, safe=IN_PATH) for piece in pieces[::2]]
    return pieces


def _accepted(operation: RestOperation) -> str:
    """Asks for JSON, which can be checked, and takes anything, so that no stack answers 406."""
    declared = (name for reply in operation.replies.values() for name in reply.content)
    wanted = dict.fromkeys(
        for_header(name) for name in declared if is_json(name) and "*" not in name
    )
    offers_text = any(reply.content and not reply.json_schema for reply in operation.successes)
    return "*/*" if offers_text and not wanted else ", ".join([*(wanted or [JSON]), "*/*;q=0.1"])
