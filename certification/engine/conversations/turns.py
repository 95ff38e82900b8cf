"""The record of a call, and how it is told."""

import json
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.bindings.content_types import content_type_of
from certification.engine.conversations.tracker import Position
from certification.engine.results import Exchange, Relayed, Step
from portal.network.messages import Request, Response
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Transition
from registry.descriptions.values.paths import Path, path_text, with_leaves
from registry.descriptions.values.shapes import Fields, Value
from registry.descriptions.values.validity import written
from registry.descriptions.wording import clipped

KEPT_BODY_BYTES = 32_768
SHOWN_VALUE = 48
SHOWN_CALL = 240
EFFECTS = {
    "failure": "a dropped connection",
    "delay": "a late answer",
    "noise": "a garbled answer",
    "wrong-data": "wrong data",
}


@dataclass(frozen=True, slots=True)
class Flaw:
    """How a message was broken on purpose. Without a `path`, its very syntax was."""

    rule: str
    phrase: str
    path: Path | None = None


@dataclass(frozen=True, slots=True)
class Injected:
    """A fault for the service's first call to this operation. `kind` is "fault" or an effect."""

    dependency: str
    operation: str
    kind: str
    fault: str = ""
    seconds: float = 0

    @property
    def effect(self) -> str:
        return EFFECTS.get(self.kind) or f"the fault {self.fault}"

    @property
    def phrase(self) -> str:
        return f"the call of {self.operation} on {self.dependency} met {self.effect}"


@dataclass(frozen=True, slots=True)
class Intent:
    """A call as the tester meant it: enough to make it again in another conversation."""

    operation: Operation
    inputs: Fields
    transition: Transition | None = None  # whose inputs it carries
    flaw: Flaw | None = None
    unsaid: tuple[Path, ...] = ()  # fields that would only clutter a story, such as a token
    amid: tuple[Position, ...] = ()  # where the protocols stood
    injected: Injected | None = None


@dataclass(slots=True)
class Turn:
    intent: Intent
    request: Request
    response: Response
    answer: Answer | None
    waited: float
    pause: float  # since the answer before, whether it was meant or not
    trail: list[Relayed] = field(default_factory=list)


def outcome_of(turn: Turn) -> str:
    return outcome_text(turn.response, turn.answer)


def outcome_text(response: Response, answer: Answer | None) -> str:
    if answer is None:
        return response.cause
    if answer.outcome is Outcome.SUCCESS:
        return "ok"
    return answer.summary.rstrip(".") or f"status {answer.status}"


def call_text(operation: str, inputs: Fields) -> str:
    shown = (f"{name}={_shown(value)}" for name, value in inputs.items())
    return f"{operation}({clipped(', '.join(shown), SHOWN_CALL)})"


def steps_of(turns: list[Turn], remark: str = "") -> list[Step]:
    """`remark` is added to the outcome of the last."""
    return [_step(turn, remark if turn is turns[-1] else "") for turn in turns]


def exchange_of(turn: Turn) -> Exchange:
    return exchange_between(turn.request, turn.response)


def exchange_between(request: Request, response: Response) -> Exchange:
    return Exchange(
        method=request.method,
        url=request.url,
        request_headers=request.header_pairs,
        request_body=_body_text(request.body or b"", ""),
        status=response.status,
        response_headers=response.headers,
        response_body=_body_text(response.body, response.content_type),
        seconds=round(response.seconds, 6),
        failure=response.cause,
    )


def _step(turn: Turn, remark: str) -> Step:
    intent = turn.intent
    unsaid = {path_text(path) for path in intent.unsaid}
    said = {name: value for name, value in intent.inputs.items() if name not in unsaid}
    call = call_text(intent.operation.name, said)
    if intent.flaw and intent.flaw.path is None:
        call += f" as {intent.flaw.phrase}"
    return Step(
        operation=intent.operation.name,
        inputs=with_leaves(intent.inputs, _as_json),
        call=call,
        outcome=outcome_of(turn) + (f", {remark}" if remark else ""),
        waited=round(turn.waited, 2),
        exchange=exchange_of(turn),
        trail=turn.trail,
    )


def _shown(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}={_shown(each)}" for name, each in value.items()) + "}"
    if isinstance(value, str):
        return json.dumps(clipped(value, SHOWN_VALUE), ensure_ascii=False)
    return "null" if value is None else written(value)


def _as_json(value: Value) -> Any:
    if isinstance(value, Decimal) and value.is_finite() and Decimal(repr(float(value))) == value:
        return float(value)
    return value if value is None or isinstance(value, str | int) else written(value)


def _body_text(body: bytes, content_type: str) -> str:
    kept = body[:KEPT_BODY_BYTES]
    text = content_type_of(content_type).text(kept)
    return text if kept == body else f"{text}… ({len(body) - len(kept):,} more bytes)"


def located_id(turn: Turn) -> str:
    """The last segment of the answer's Location header, by which REST names what a call made."""
    path = re.split("[?#]", turn.response.header("Location") or "")[0]
    return unquote(path.rstrip("/").rpartition("/")[2])
