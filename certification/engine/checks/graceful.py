"""An answer is a success or a proper refusal: no error page, bare 5xx or stack trace."""

from collections.abc import Iterator

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.checks.base import AnswerCheck, in_general
from certification.engine.conversations.turns import Turn
from certification.engine.judging.charge import Charge

NAME = "graceful"


def charges(turn: Turn, answer: Answer) -> Iterator[Charge]:
    if answer.outcome is Outcome.UNGRACEFUL:
        name, flaw = turn.intent.operation.name, turn.intent.flaw
        given = f", given {flaw.phrase}," if flaw else ""
        message = f"{name}{given} answered with {answer.summary.rstrip('.')}."
        detail = in_general(answer.summary)[:40] + (" to an invalid message" if flaw else "")
        yield Charge(NAME, message, detail, "expected an answer or a proper refusal")


CHECK = AnswerCheck(NAME, charges)
