"""A take: one conversation on its way to becoming a case."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.conversations.turns import Turn
from registry.descriptions.model.suite import ANY_FAULT, Deadline


@dataclass(eq=False, kw_only=True)
class Take:
    """`waits`, `deadlines` and `headers` are by the index of the turn.

    Each of the `replays` holds the turns that went as they first did.
    """

    turns: list[Turn]
    name: str = ""
    waits: dict[int, float] = field(default_factory=dict)
    deadlines: dict[int, Deadline] = field(default_factory=dict)
    headers: dict[int, dict[str, str]] = field(default_factory=dict)
    replays: list[list[Turn]] = field(default_factory=list)

    def cut(self, length: int) -> None:
        self.turns = self.turns[:length]

    def keep(self, kept: list[bool]) -> None:
        """Only a refusal may go, since it changes nothing. A wait before it passes to the next."""
        places = [index for index, stays in enumerate(kept) if stays]
        self.replays = [list(compress(each, kept)) for each in self.replays]
        self.turns = list(compress(self.turns, kept))
        self.headers = {new: self.headers.get(old, {}) for new, old in enumerate(places)}
        self.deadlines = {
            new: Deadline(max(sum(kept[: due.call]), 1), due.seconds)
            for new, old in enumerate(places)
            if new and (due := self.deadlines.get(old))
        }
        waits: Counter[int] = Counter()
        for old, seconds in self.waits.items():
            waits[sum(kept[:old])] += round(seconds * 10)
        self.waits = {index: tenths / 10 for index, tenths in waits.items()}


def answer_of(turn: Turn) -> Answer:
    assert turn.answer is not None  # a take holds only what `can_be_pinned`
    return turn.answer


def can_be_pinned(turn: Turn) -> bool:
    """No suite can pass on an answer that is ungraceful, invalid or a gateway's."""
    answer, flaw = turn.answer, turn.intent.flaw
    if answer is None or answer.breach or answer.unchecked or (flaw and flaw.path is None):
        return False
    return answer.outcome is Outcome.REFUSAL or (answer.outcome is Outcome.SUCCESS and not flaw)


def is_refusal(turn: Turn) -> bool:
    return answer_of(turn).outcome is Outcome.REFUSAL


def fault_of(turn: Turn) -> str | None:
    """The narrowest name by which a step can ask for this outcome."""
    if not is_refusal(turn):
        return None
    answer = answer_of(turn)
    declared = (each for each in answer.faults if each in turn.intent.operation.faults)
    status = str(answer.status)
    return next(declared, status if status in answer.faults and status[0] in "45" else ANY_FAULT)
