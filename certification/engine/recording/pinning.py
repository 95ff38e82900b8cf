"""Decides which fields of the takes' answers are pinned, and which are left out."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial

from certification.engine.conversations.turns import Turn
from certification.engine.identifiers.fields import scalars
from certification.engine.recording.drafting import Draft, compared_fields
from certification.engine.recording.takes import (
    answer_of,
    is_refusal,
)
from certification.engine.recording.unstable_fields import UnstableFields
from certification.engine.recording.volatility import Volatility
from certification.engine.reproducers.case import parameters
from certification.engine.reproducers.links import Link
from certification.engine.suites.comparison import field_of
from registry.descriptions.model.suite import Pin
from registry.descriptions.values.paths import Path

MOST_VALUES = 1_000  # in one list of an answer


@dataclass(frozen=True)
class Pinner:
    volatility: Volatility
    unstable: UnstableFields
    pins_status: bool

    def pinned(self, drafts: list[Draft]) -> dict[Draft, list[Pin]]:
        """All are examined before any is pinned, since what varies in one may in another."""
        suspected = {draft: self._examine(draft) for draft in drafts}
        return {draft: list(self._pins(draft, each)) for draft, each in suspected.items()}

    def _examine(self, draft: Draft) -> list[dict[str, str]]:
        """For each step, the fields that are left out of its answer alone."""
        named, found = parameters(draft.params), []
        for index, turn in enumerate(draft.take.turns):
            is_symbolic = partial(_is_symbolic, draft.echoes(index), named.keys())
            found.append(own := self.unstable.fields(draft.take.turns[: index + 1], is_symbolic))
            own |= _too_long(turn) | draft.tokens(index)
            for replay in (each for each in draft.take.replays if len(each) > index):
                again = answer_of(replay[index]).result
                self.volatility.compare(turn, draft.expected(index, replay), again, own)
        return found

    def _pins(self, draft: Draft, suspected: list[dict[str, str]]) -> Iterator[Pin]:
        for index, turn in enumerate(draft.take.turns):
            ignore = _outermost(self.volatility.ignored(turn) | suspected[index])
            replays = (each[index] for each in draft.take.replays if len(each) > index)
            statuses = {answer_of(each).status for each in (turn, *replays)}
            has_status = self.pins_status and len(statuses) == 1 and not is_refusal(turn)
            yield Pin(
                answer=draft.answer(index, ignore),
                status=statuses.pop() if has_status else None,
                ignore=ignore,
                unordered=self.volatility.unordered(turn),
            )


def _too_long(turn: Turn) -> dict[str, str]:
    paths = (path for path, _ in scalars(answer_of(turn).result))
    heads = (p[: next(at for at, key in enumerate((*p, 0)) if isinstance(key, int))] for p in paths)
    return {field_of(h): "too long to pin" for h, n in Counter(heads).items() if n > MOST_VALUES}


def _outermost(ignored: dict[str, str]) -> dict[str, str]:
    return {
        name: reason
        for name, reason in sorted(ignored.items())
        if not any(name.startswith(f"{other}.") for other in ignored)
    }


def choose_soft(calls: list[tuple[Turn, Pin]]) -> dict[str, tuple[str, ...]]:
    """By operation, the fields that never held prose. Gives each pin its own."""
    is_prose: dict[str, dict[str, bool]] = {}
    for turn, pin in calls:
        own = is_prose.setdefault(turn.intent.operation.name, {})
        for name, is_worded in compared_fields(turn, pin.ignore):
            own[name] = own.get(name, False) or is_worded
    chosen = {call: tuple(f for f in own if not own[f]) for call, own in sorted(is_prose.items())}
    for turn, pin in calls:
        pin.soft = () if is_refusal(turn) else chosen[turn.intent.operation.name]
    return chosen


def _is_symbolic(echoes: dict[Path, Link], params: Collection[str], path: Path, text: str) -> bool:
    return path in echoes or text in params
