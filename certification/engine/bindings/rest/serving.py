"""Reads the requests of an OpenAPI interface, and writes its answers and refusals."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from urllib.parse import parse_qsl, quote

from certification.engine.bindings.base import BARRIER_STATUSES
from certification.engine.bindings.rest.answers import WITHOUT_BODY
from certification.engine.bindings.rest.serving_inputs import Unreadable, read_inputs
from certification.engine.bindings.rest.styles import for_header, single, text_of
from certification.engine.bindings.rest.wire import breach_of
from certification.engine.bindings.rest.writer import IN_PATH, Writer
from certification.engine.bindings.serving import (
    Form,
    Heard,
    Incoming,
    Reply,
    Responder,
    Serving,
    tidy,
)
from certification.engine.values.valid import NoValue, simplest
from registry.descriptions.formats.openapi import messages
from registry.descriptions.formats.openapi.json_text import dumped
from registry.descriptions.formats.openapi.media_types import is_json
from registry.descriptions.formats.openapi.operation import RestOperation
from registry.descriptions.formats.openapi.parameters import TEMPLATE, Style, schema_of
from registry.descriptions.model.interface import Interface
from registry.descriptions.values.conversion import typed
from registry.descriptions.values.shapes import Shape, Text, Value

FOR_ILLEGAL = (409, 422, 400)
FOR_INVALID = (400, 422)


class RestServing(Serving):
    """Paths start at the root, as if that were the document's server."""

    def __init__(self, interface: Interface) -> None:
        self._by_depth: defaultdict[int, list[RestResponder]] = defaultdict(list)
        operations = [o for o in interface.operations.values() if isinstance(o, RestOperation)]
        for responder in sorted(map(RestResponder, operations), key=lambda each: each.vagueness):
            self._by_depth[responder.template.count("/")].append(responder)

    def read(self, request: Incoming) -> Heard | Reply:
        path = request.target.partition("?")[0] or "/"
        alike = self._by_depth.get(path.count("/"), ())
        here = [(each, found) for each in alike if (found := each.match(path)) is not None]
        first = None
        for responder, in_path in here:
            if responder.operation.method == request.method and not responder.operation.defect:
                heard = responder.hear(request, in_path)
                if not heard.breach:
                    return heard
                first = first or heard
        if first or not here:
            return first or _message(404, f"No operation has the path {path}.")
        methods = ", ".join(sorted({e.operation.method for e, _ in here if not e.operation.defect}))
        reply = _message(405, f"{path} does not take {request.method}. It takes: {methods or '-'}.")
        return reply._replace(headers=[*reply.headers, ("Allow", methods)])


class RestResponder(Responder):
    operation: RestOperation

    def __init__(self, operation: RestOperation) -> None:
        self.operation = operation
        self.template, _, self._query = operation.path.partition("#")[0].partition("?")
        self._forms: dict[str | None, list[Form]] = {}
        # A fixed segment wins over a parameter, from the left, and a fixed query over none.
        segments = [
            (("{" in each), -len(TEMPLATE.sub("", each))) for each in self.template.split("/")
        ]
        self.vagueness = segments, -len(self._query)

    def match(self, path: str) -> dict[str, str] | None:
        found = self._pattern.fullmatch(path)
        names = TEMPLATE.findall(self.template)
        return dict(zip(names, found.groups(), strict=True)) if found else None

    def hear(self, request: Incoming, in_path: dict[str, str]) -> Heard:
        given = dict(parse_qsl(request.target.partition("?")[2], True)) if self._query else {}
        for name, text in parse_qsl(self._query, True):
            if name in given and (found := TEMPLATE.fullmatch(text)):
                in_path = {**in_path, found[1]: given[name]}
            elif given.get(name) != text:
                return Heard(self, {}, f"the query lacks {name}={text}")
        try:
            inputs = read_inputs(self.operation.inputs, request, in_path)
        except Unreadable as error:
            return Heard(self, {}, str(error))
        return Heard(self, typed(self.operation.request, inputs), breach_of(self._writer, inputs))

    def forms(self, fault: str | None) -> list[Form]:
        if fault not in self._forms:
            if fault is None:
                declared = sorted(s.replace("XX", "00") for s in self.operation.replies)
                statuses = [int(each) for each in declared if each[0] in "23"] or [200]
                self._forms[fault] = [Form(each, self._shape(each)) for each in statuses]
            else:
                self._forms[fault] = [self._refusal([int(fault)] if fault.isdecimal() else [])]
        return self._forms[fault]

    @cached_property
    def form_for_invalid(self) -> Form:
        return self._refusal([each for each in FOR_INVALID if self._declared(each)] or [400])

    def write(self, form: Form, result: Value, reason: str) -> Reply:
        declared = self._declared(form.status)
        headers = self._required_headers(declared) if declared else []
        if declared is None or form.shape is None:
            plain = _message(form.status, reason) if form.fault else Reply(form.status, [], b"")
            return plain._replace(headers=[*plain.headers, *headers])
        media_type = _media_type(declared)
        text = dumped(result) if declared.json_schema else text_of(result)
        headers.append(("Content-Type", media_type))
        return Reply(form.status, headers, text.encode(errors="backslashreplace"))

    def _refusal(self, wanted: list[int]) -> Form:
        named = [int(each) for each in self.operation.replies if re.fullmatch(r"4\d\d", each)]
        usual = [each for each in FOR_ILLEGAL if self._declared(each)]
        others = [each for each in named if each not in BARRIER_STATUSES]
        status = (wanted or usual or others or FOR_ILLEGAL)[0]
        return Form(status, self._shape(status), str(status))

    def _declared(self, status: int) -> messages.Reply | None:
        replies, code = self.operation.replies, str(status)
        return replies.get(code) or replies.get(f"{code[0]}XX") or replies.get("DEFAULT")

    def _shape(self, status: int) -> Shape | None:
        declared = self._declared(status)
        if not (declared and declared.content) or status in WITHOUT_BODY:
            return None
        schema = declared.json_schema
        return self.operation.api.shape_of(schema) if schema else Text()

    def _required_headers(self, declared: messages.Reply) -> list[tuple[str, str]]:
        headers = []
        for name, node in declared.headers.items():
            if node.flag("required") and name.lower() not in (
                "content-length",
                "transfer-encoding",
            ):
                with suppress(NoValue):
                    value = simplest(self.operation.api.shape_of(schema_of(node)))
                    headers.append((name, single(name, value, Style("simple"), for_header)))
        return headers

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        fixed = [
            re.escape(quote(each, safe=IN_PATH)) for each in TEMPLATE.split(self.template)[::2]
        ]
        # Atomic, so that several parameters in one segment cannot make the search backtrack.
        ends = [*fixed[1:-1], *(rf"{each}\Z" for each in fixed[1:][-1:])]
        return re.compile(fixed[0] + "".join(f"(?>([^/]+?){end})" for end in ends))

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.operation, "")


def _media_type(declared: messages.Reply) -> str:
    exact = [for_header(name) for name in declared.content if "*" not in name]
    if declared.json_schema:
        return next(filter(is_json, exact), messages.JSON)
    return next(iter(exact), next(iter(declared.content)).replace("*", "plain"))


def _message(status: int, reason: str) -> Reply:
    body = dumped({"message": tidy(reason)}).encode()
    return Reply(status, [("Content-Type", messages.JSON)], body)
