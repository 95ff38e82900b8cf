"""Where conversations share a service's data, finds what one owes to another.

Such an answer is the same on every replay, and different once the service starts afresh.
"""

from collections.abc import Iterator

from certification.engine.conversations.turns import Turn
from certification.engine.identifiers.fields import is_id_field, scalars
from certification.engine.recording.takes import Take, answer_of, is_refusal
from certification.engine.recording.volatility import Volatility
from certification.engine.reproducers.links import uses_of
from certification.engine.running.stage import Stage
from registry.descriptions.values.paths import Path


def cut_at_leftovers(takes: list[Take], stage: Stage, volatility: Volatility) -> None:
    """`takes` are in the order in which they were made."""
    if all(turn.intent.operation.safe for take in takes for turn in take.turns):
        return
    _compare_readings(takes, stage, volatility)
    left: set[str] = set()
    for take in takes:
        own: set[str] = set()
        turns = take.turns
        for index, (turn, used) in enumerate(zip(turns, uses_of(turns), strict=True)):
            keys = {text for path, text in scalars(turn.intent.inputs) if path not in used}
            if _is_unsheltered(turn, bool(used), stage):
                if _depends_on(turn, (keys & left) - own):
                    take.cut(index)
                for path in _inherited(turn, left - own - keys):
                    volatility.leave_out(turn, path, "holds what other calls left in the service")
            if not (turn.intent.operation.safe or is_refusal(turn)):
                own |= keys | {
                    text for path, text in scalars(answer_of(turn).result) if is_id_field(path)
                }
        left |= own


def _is_unsheltered(turn: Turn, carries_an_id: bool, stage: Stage) -> bool:
    """A protocol's operations start from its initial state, and an id leads to the case's own."""
    return not (
        carries_an_id or turn.intent.flaw or turn.intent.operation.name in stage.repertoire.named
    )


def _depends_on(turn: Turn, foreign: set[str]) -> bool:
    """Finding a thing that another made, or being refused a name that another took."""
    if not foreign:
        return False
    operation = turn.intent.operation
    if is_refusal(turn):
        return not operation.safe
    keys = (path for path, text in scalars(turn.intent.inputs) if text in foreign)
    return operation.safe or any(map(is_id_field, keys))


def _inherited(turn: Turn, foreign: set[str]) -> Iterator[Path]:
    """The lists in an answer that hold what others put there."""
    for path, text in scalars(answer_of(turn).result):
        indexes = [at for at, key in enumerate(path) if isinstance(key, int)]
        if indexes and text in foreign and is_id_field(path):
            yield path[: indexes[0]]


def _compare_readings(takes: list[Take], stage: Stage, volatility: Volatility) -> None:
    """What changed between two equal calls is the service's shared data."""
    first: dict[tuple[str, str, bool], Turn] = {}
    for take in takes:
        for turn, used in zip(take.turns, uses_of(take.turns), strict=True):
            if _is_unsheltered(turn, bool(used), stage):
                key = turn.intent.operation.name, repr(turn.intent.inputs), is_refusal(turn)
                before = answer_of(first.setdefault(key, turn)).result
                volatility.compare(turn, before, answer_of(turn).result)
