"""An answer should keep to WS-I, and to what its interface declares beyond the schema."""

from collections.abc import Iterator

from certification.engine.bindings.base import Answer
from certification.engine.checks.base import AnswerCheck
from certification.engine.conversations.turns import Turn
from certification.engine.judging.charge import Charge

NAME = "practice"


def charges(turn: Turn, answer: Answer) -> Iterator[Charge]:
    name = turn.intent.operation.name
    for rule, phrase in answer.departures:
        message = f"{name}'s answer departs from good practice: {phrase.rstrip('.')}."
        yield Charge(NAME, message, rule, level="should", requirement=rule)


CHECK = AnswerCheck(NAME, charges)
