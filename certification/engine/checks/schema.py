"""An answer is valid against the interface."""

from collections.abc import Iterator

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.checks.base import AnswerCheck, in_general
from certification.engine.conversations.turns import Turn
from certification.engine.judging.charge import Charge

NAME = "schema"


def charges(turn: Turn, answer: Answer) -> Iterator[Charge]:
    # Accepting an invalid message is only unwise, and the answer may well echo it.
    if answer.breach and not (turn.intent.flaw and answer.outcome is Outcome.SUCCESS):
        name, breach = turn.intent.operation.name, answer.breach
        message = f"{name}'s answer is not valid against the interface: {breach.rstrip('.')}."
        yield Charge(NAME, message, in_general(breach)[:120], "but invalid")


CHECK = AnswerCheck(NAME, charges)
