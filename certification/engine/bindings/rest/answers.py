"""Reads the answers of one operation, and judges them against what it declares."""

import re
from dataclasses import dataclass
from functools import cached_property
from json import JSONDecodeError, detect_encoding

from lxml import etree

from certification.engine.bindings.base import BARRIER_STATUSES, Answer, Outcome
from certification.engine.bindings.content_types import ContentType, content_type_of
from certification.engine.bindings.rest.content import BEYOND_LIMITS, UnreadJson, dated, is_html
from certification.engine.bindings.rest.wire import as_read
from certification.engine.bindings.traces import holds_stack_trace
from portal.network.messages import Response
from registry.descriptions.files.xml import cause_of, is_past_limits, parser
from registry.descriptions.formats.openapi.json_text import NotJsonValueError, parsed
from registry.descriptions.formats.openapi.media_types import is_xml
from registry.descriptions.formats.openapi.messages import Reply
from registry.descriptions.formats.openapi.operation import Api, RestOperation
from registry.descriptions.formats.openapi.parameters import schema_of
from registry.descriptions.formats.openapi.references import Node
from registry.descriptions.formats.openapi.schemas import Reading
from registry.descriptions.values.shapes import (
    Anything,
    Flag,
    Many,
    Number,
    OneOf,
    Record,
    Text,
    Value,
)

WITHOUT_BODY = frozenset({204, 205, 304})
EXPLAINING_KEYS = ("message", "detail", "error_description", "title", "error", "errors", "msg")
LONGEST_SUMMARY = 200
ESCAPED_SPACE = re.compile(r"\\[nrt]")  # as a trace has it inside a JSON string
UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


class Expected:
    """A declared schema. What only its strict reading forbids is no more than a departure."""

    def __init__(self, api: Api, node: Node) -> None:
        self.strict = api.check_of(node, Reading.ANSWER)
        self.tolerant = api.check_of(node, Reading.TOLERANT)
        self.shape = api.shape_of(node)

    def judge(self, answer: Answer, value: Value, whole: str = "the body") -> None:
        if self.strict.admits(value):
            return
        if breach := self.tolerant.complaint(value, whole):
            answer.breach = answer.breach or breach
        elif departure := self.strict.complaint(value, whole):
            answer.departures += (("schema", departure),)
        else:
            answer.unchecked = f"{whole} is too deep or intricate to validate"


@dataclass(slots=True)
class Received:
    response: Response
    kind: ContentType
    text: str
    not_json: str  # why the text is not JSON, if it was read as such and is not


class Declared:
    """One declared answer, ready to judge with."""

    def __init__(self, api: Api, reply: Reply) -> None:
        self._api, self.reply = api, reply
        self._by_type: dict[str, tuple[bool, Expected | None]] = {}

    @cached_property
    def headers(self) -> list[tuple[str, bool, Expected]]:
        return [
            (name, node.flag("required"), Expected(self._api, schema_of(node)))
            for name, node in self.reply.headers.items()
        ]

    def content(self, kind: ContentType) -> tuple[bool, Expected | None]:
        """Whether this content type is declared, and the schema if the body must be JSON."""
        if kind.media_type not in self._by_type:
            content = self.reply.content
            ranges = (kind.media_type, kind.media_type.partition("/")[0] + "/*", "*/*")
            match = next((each for each in ranges if each in content), None)
            node = content[match] if match else self.reply.json_schema
            expected = Expected(self._api, node) if node else None
            if expected and isinstance(expected.shape, Text) and expected.shape.format == "binary":
                expected = None  # a file, which may hold anything
            if match and expected and not kind.is_json:
                # A range admits any type, but text that is not XML cannot be an object.
                structured = isinstance(expected.shape, Record | Many | OneOf)
                expected = (
                    expected
                    if "*" in match and structured and "xml" not in kind.media_type
                    else None
                )
            self._by_type[kind.media_type] = bool(match), expected
        return self._by_type[kind.media_type]

    def if_flawless(self, kind: ContentType, body: bytes) -> UnreadJson | None:
        """The usual answer, which need not be read to be judged."""
        is_declared, expected = self.content(kind)
        # The validator would also take UTF-16, which the reader does not.
        is_plain = kind.codec in (None, "utf-8") and detect_encoding(body) == "utf-8"
        if is_declared and expected and is_plain and expected.strict.admits_text(body):
            return UnreadJson(expected.shape, body)
        return None

    def describes_xml(self, kind: ContentType) -> bool:
        node = self.reply.content.get(kind.media_type) or self.reply.json_schema
        return bool(node and is_xml(kind.media_type) and self._api.is_structured(node))


class Answers:
    def __init__(self, operation: RestOperation) -> None:
        self._operation = operation
        self._declared = {s: Declared(operation.api, each) for s, each in operation.replies.items()}
        self._usual = next((d for s, d in self._declared.items() if s.startswith("2")), None)

    def read(self, response: Response) -> Answer:
        status, kind = response.status, content_type_of(response.content_type)
        code = str(status)
        named = self._declared.get(code) or self._declared.get(f"{code[0]}XX")
        answer = Answer(Outcome.SUCCESS, status)
        if named and 200 <= status < 300 and self._has_body(status):
            answer.content = named.if_flawless(kind, response.body)
            if answer.content:
                _judge_headers(answer, response, named)
                return answer
        text = kind.text(response.body).removeprefix("\ufeff")
        received = Received(response, kind, text, _parse_into(answer, text))
        if not (200 <= status < 300 or (named and 300 <= status < 400)):
            _classify(answer, received)
        if answer.outcome in (Outcome.SUCCESS, Outcome.REFUSAL):
            declared = named or self._declared.get("DEFAULT")
            if declared and not named and self._is_usual(answer, received, declared):
                declared = None
            self._judge(answer, received, declared)
        elif answer.outcome is Outcome.BARRIER and named and not received.not_json:
            # A protocol may name this status as the service's own fault.
            self._judge(answer, received, named)
        return answer

    def _is_usual(self, answer: Answer, received: Received, default: Declared) -> bool:
        """`default` is mostly meant for errors, so a success need not fit it."""
        if answer.outcome is not Outcome.SUCCESS or not self._usual:
            return False
        trial = Answer(answer.outcome, answer.status)
        _parse_into(trial, received.text)
        self._judge(trial, received, default)
        return bool(trial.breach)

    def _judge(self, answer: Answer, received: Received, declared: Declared | None) -> None:
        if declared:
            _judge_headers(answer, received.response, declared)
        elif self._declared:
            answer.departures += (("status", f"status {answer.status} is not declared"),)
            declared = self._usual if answer.outcome is Outcome.SUCCESS else None
        if declared and declared.reply.content and self._has_body(answer.status):
            _judge_body(answer, received, declared)

    def _has_body(self, status: int) -> bool:
        return self._operation.method != "HEAD" and status not in WITHOUT_BODY


def _parse_into(answer: Answer, text: str) -> str:
    try:
        answer.content = parsed(text)
    except (JSONDecodeError, NotJsonValueError) as error:
        answer.content = text or None
        return str(error)
    except (ValueError, ArithmeticError, RecursionError):
        answer.content = text
        return BEYOND_LIMITS
    return ""


def _classify(answer: Answer, received: Received) -> None:
    status, text = answer.status, received.text
    answer.faults = (str(status),)
    is_page = is_html(received.kind, text)
    said = "" if is_page else _explanation(answer.content, text)
    answer.summary = f"status {status}: {said}" if said else f"status {status}"
    if status in BARRIER_STATUSES:
        answer.outcome = Outcome.BARRIER
    elif status < 400:
        # Most often to https, or to a page for signing in: the service itself was not reached.
        answer.outcome = Outcome.BARRIER
        place = _tidied(received.response.header("Location") or "nowhere")
        answer.summary = f"a redirect with status {status} to {place}"
    elif holds_stack_trace(ESCAPED_SPACE.sub("\n", text).replace("\\/", "/")):
        answer.outcome, answer.summary = Outcome.UNGRACEFUL, f"a stack trace with status {status}"
    elif is_page:
        answer.outcome, answer.summary = Outcome.UNGRACEFUL, f"an HTML page with status {status}"
    else:
        answer.outcome = Outcome.REFUSAL if status < 500 else Outcome.UNGRACEFUL


def _explanation(value: Value, text: str) -> str:
    """The service's own words, wherever its stack puts them."""
    while value and isinstance(value, dict | list):
        if isinstance(value, list):
            value = value[0]
        else:
            value = next((value[key] for key in EXPLAINING_KEYS if value.get(key)), None)
    return _tidied(value if isinstance(value, str) else text)


def _tidied(text: str) -> str:
    text = UNPRINTABLE.sub(" ", text[: LONGEST_SUMMARY * 5]).strip()
    return text if len(text) <= LONGEST_SUMMARY else f"{text[:LONGEST_SUMMARY]}…"


def _judge_headers(answer: Answer, response: Response, declared: Declared) -> None:
    if not declared.headers:
        return
    given = {name.lower(): text for name, text in response.headers}
    for name, required, expected in declared.headers:
        text = given.get(name.lower())
        if text is None and required:
            answer.breach = answer.breach or f"the header {name} is missing"
        elif text and isinstance(expected.shape, Text | Number | Flag):
            text = text.lower() if isinstance(expected.shape, Flag) else text
            expected.judge(answer, as_read(expected.shape, text), f"the header {name}")


def _judge_body(answer: Answer, received: Received, declared: Declared) -> None:
    is_declared, expected = declared.content(received.kind)
    if is_declared and not expected:
        answer.content = received.text
        if answer.outcome is Outcome.SUCCESS and declared.describes_xml(received.kind):
            _judge_xml(answer, received)
        return
    if expected and received.not_json == BEYOND_LIMITS:
        answer.unchecked = BEYOND_LIMITS
        return
    name = received.kind.media_type or "none"
    wrong_type = f"the content type is {name}, not {' or '.join(declared.reply.content)}"
    if expected and not received.not_json:
        if not is_declared:
            answer.departures += (("content-type", _tidied(wrong_type)),)
        expected.judge(answer, answer.content)
        answer.content = dated(expected.shape, answer.content)
    elif received.text and received.kind.is_json and received.not_json:
        answer.breach = answer.breach or f"the body is not JSON: {received.not_json}"
    else:
        phrase = _tidied(wrong_type) if received.text else "the body is empty"
        # Frameworks refuse in their own way, and bare text is a fair reading of a string.
        needs_json = expected and not isinstance(expected.shape, Text | Anything)
        if answer.outcome is Outcome.SUCCESS and needs_json:
            answer.breach = answer.breach or phrase
        else:
            answer.departures += (("content-type", phrase),)


def _judge_xml(answer: Answer, received: Received) -> None:
    content = received.response.body
    if received.kind.charset:
        content, chosen = received.text.encode(errors="replace"), parser("utf-8", True)
    else:
        chosen = parser(None, True)
    try:
        etree.fromstring(content, chosen)
    except etree.XMLSyntaxError as error:
        if not is_past_limits(error):
            answer.breach = answer.breach or f"the body is not well-formed XML: {cause_of(error)}"
            return
    answer.unchecked = "the body is XML, which is not validated against an OpenAPI schema"
