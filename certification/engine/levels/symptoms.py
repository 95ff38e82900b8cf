"""Reads from a check's calls whether the service was up, and whose fault a failure was."""

from collections.abc import Iterable, Sequence
from typing import Literal

from certification.engine.bindings.base import Outcome
from certification.engine.conversations.turns import Turn
from certification.engine.levels.breaches import Sign
from certification.engine.levels.usage import Usage
from portal.network.messages import REFUSED_CERTIFICATE, Failure

LAST_CALLS = 3


def reading_of(turn: Turn) -> Literal["answered", "error", "ours"]:
    """Credentials, quotas and the addresses that we admit are our side of a call."""
    if turn.answer is None:
        is_ours = turn.response.failure in (Failure.FORBIDDEN, Failure.TOO_LARGE)
        return "ours" if is_ours or turn.response.cause.endswith(REFUSED_CERTIFICATE) else "error"
    if turn.answer.outcome is Outcome.BARRIER:
        return "error" if turn.response.status in (502, 503, 504) else "ours"
    return "error" if turn.answer.outcome is Outcome.UNGRACEFUL else "answered"


def outage_sign(turns: Sequence[Turn]) -> Sign:
    """The service is out if it answered nothing properly, or was gone by the end."""
    ordered = sorted(turns, key=lambda each: each.response.received)
    telling = [each for each in ordered if reading_of(each) != "ours"]
    if not telling:
        return "unknown"
    is_gone = len(telling) > LAST_CALLS and all(map(_is_absent, telling[-LAST_CALLS:]))
    return "bad" if is_gone or all(reading_of(each) == "error" for each in telling) else "good"


def usage_of(turns: Iterable[Turn], outage: Sign) -> Usage:
    usage = Usage(checks=int(outage != "unknown"), outages=int(outage == "bad"))
    for turn in turns if outage == "good" else ():
        reading = reading_of(turn)
        usage.calls += reading != "ours"
        usage.errors += reading == "error"
        if reading == "answered":
            usage.time(turn.intent.operation.name, turn.response.seconds)
    return usage


def _is_absent(turn: Turn) -> bool:
    return turn.response.failure is Failure.UNREACHABLE or turn.response.status in (502, 503, 504)
