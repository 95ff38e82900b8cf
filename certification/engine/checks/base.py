"""A check that every answer must pass, whichever strategy made the call and in whatever state."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from certification.engine.bindings.base import Answer
from certification.engine.conversations.turns import Turn
from certification.engine.judging.charge import Charge

PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|\d+")


@dataclass(frozen=True)
class AnswerCheck:
    """Its charges carry its `name`. One of level `must` ends the conversation.

    A success in which the binding found nothing amiss skips all checks, to save time on each
    call, unless one of them `needs_every_answer`.
    """

    name: str
    charges: Callable[[Turn, Answer], Iterator[Charge]]
    needs_every_answer: bool = False


def in_general(phrase: str) -> str:
    """Without its values, so that one fault is one finding, whichever values showed it."""
    return PARTICULARS.sub("", phrase)
