"""Makes a conversation with a timed service repeatable on a faster or a slower day."""

from collections.abc import Iterator
from math import ceil

from certification.engine.conversations.tracker import MARGIN, Position, Tracker, clock_marks
from certification.engine.conversations.turns import Turn
from certification.engine.recording.takes import Take
from certification.engine.running.stage import Stage
from registry.descriptions.expressions.nodes import Scope
from registry.descriptions.model.suite import Deadline

WELL_PAST = 0.4  # seconds after a deadline, for a service whose timer is a little late
TOO_NEAR = 0.15
LONGEST_WAIT = 60
FAR_OFF = 600
SAME_MOMENT = 1e-3


def time_take(take: Take, stage: Stage) -> None:
    """Gives it waits and deadlines, and cuts it where time would decide an answer by chance."""
    for index, turn in enumerate(take.turns):
        if turn.waited:
            take.waits[index] = _rounded(turn.waited)
        standing = zip(stage.planners, turn.intent.amid, strict=False)
        moments = [m for planner, at in standing for m in _moments(planner.tracker, at)]
        is_sure = all(_allow_for(take, index, *each) for each in moments if index)
        if not is_sure or sum(take.waits.values()) > LONGEST_WAIT:
            take.cut(index)
            return


def _moments(tracker: Tracker, position: Position) -> Iterator[tuple[float, float]]:
    """When each time that matters here began to run, and how long it lasts."""
    if not tracker.is_timed:
        return
    if lapsed := [each.transition for each in position.lapsed]:
        moved = sum(each.after or 0 for each in lapsed if each.to)
        yield position.entered.earliest - moved, max(moved, *(each.after or 0 for each in lapsed))
    if upcoming := tracker.next_lapse(position):
        yield position.entered.earliest, upcoming[0].transition.after or 0
    scope = Scope(position.variables, tracker.params)
    conditions = [c for each in tracker.protocol.transitions for c in (each.pre, each.post)]
    for mark in sorted({mark for each in conditions for mark in clock_marks(each, scope)}):
        yield from ((reset.earliest, mark) for reset in position.resets.values())


def _allow_for(take: Take, index: int, start: float, seconds: float) -> bool:
    anchor = _anchor(take.turns[:index], start)
    began, now = take.turns[anchor].response, take.turns[index].response
    seconds += max(start - began.sent, 0)
    if now.sent - began.received > seconds + MARGIN:
        waited = sum(take.waits.get(each, 0) for each in range(anchor + 1, index + 1))
        if (missing := seconds + WELL_PAST - waited) > 0:
            take.waits[index] = _rounded(take.waits.get(index, 0) + missing)
        return True
    earlier = take.deadlines.get(index)
    due = began.sent + seconds - MARGIN
    is_sooner = not earlier or due < take.turns[earlier.call - 1].response.sent + earlier.seconds
    if is_sooner and seconds < FAR_OFF:
        take.deadlines[index] = Deadline(anchor + 1, round(seconds - MARGIN, 2))
    return now.received < due - TOO_NEAR


def _anchor(before: list[Turn], start: float) -> int:
    begun = (at for at, turn in enumerate(before) if turn.response.sent <= start + SAME_MOMENT)
    return max(begun, default=0)


def _rounded(seconds: float) -> float:
    return ceil(round(seconds * 10, 6)) / 10
