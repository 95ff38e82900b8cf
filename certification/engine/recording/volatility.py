"""Finds the fields of answers that differ from one replay to the next."""

from collections import defaultdict
from dataclasses import replace

from certification.engine.conversations.turns import Turn
from certification.engine.recording.takes import is_refusal
from certification.engine.suites.comparison import Comparison, Mismatch, field_of
from registry.descriptions.values.paths import Path, field_at, value_at
from registry.descriptions.values.shapes import Anything, Value

DIFFERS = "differs between replays"


class Volatility:
    """What differs in one answer is left out of all answers of that operation and outcome."""

    def __init__(self) -> None:
        self._ignored: defaultdict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
        self._unordered: defaultdict[tuple[str, bool], dict[str, None]] = defaultdict(dict)

    def ignored(self, turn: Turn) -> dict[str, str]:
        return self._ignored[_kind(turn)]

    def unordered(self, turn: Turn) -> tuple[str, ...]:
        return tuple(self._unordered[_kind(turn)])

    def leave_out(self, turn: Turn, path: Path, reason: str) -> None:
        self.ignored(turn).setdefault(field_of(path), reason)

    def compare(
        self, turn: Turn, first: Value, again: Value, known: dict[str, str] | None = None
    ) -> None:
        """`known` are fields that are left out of this one answer for other reasons."""
        shape = turn.intent.operation.response
        while True:
            ignored = self.ignored(turn) | (known or {})
            comparison = Comparison(shape, ignored, self.unordered(turn))
            if (mismatch := next(comparison.mismatches(first, again), None)) is None:
                return
            if (shuffled := _shuffled(comparison, mismatch.path, first, again)) is not None:
                self._unordered[_kind(turn)][field_of(shuffled)] = None
            else:
                self.leave_out(turn, _culprit(turn, mismatch), DIFFERS)


def _kind(turn: Turn) -> tuple[str, bool]:
    return turn.intent.operation.name, is_refusal(turn)


def _shuffled(comparison: Comparison, path: Path, first: Value, again: Value) -> Path | None:
    """The list on the way to a mismatch that holds the same items in another order."""
    for head in (path[:at] for at, key in enumerate(path) if isinstance(key, int)):
        lenient = replace(comparison, unordered=(*comparison.unordered, field_of(head)))
        is_new = field_of(head) not in comparison.unordered
        if is_new and not any(
            lenient.mismatches(value_at(first, head), value_at(again, head), head)
        ):
            return head
    return None


def _culprit(turn: Turn, mismatch: Mismatch) -> Path:
    """A key that comes and goes, and that no schema names, is itself data: as in a map by id."""
    path, comes_and_goes = mismatch.path, mismatch.expected is None or mismatch.actual is None
    field = field_at(turn.intent.operation.response, path)
    is_named = field is not None and not isinstance(field.shape, Anything)
    return path[:-1] if comes_and_goes and not is_named else path
