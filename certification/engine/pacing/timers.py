"""Whether a limit on calls leaves room for the deadlines of a protocol."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from certification.engine.conversations.tracker import MARGIN, Span, Tracker, clock_marks
from certification.engine.conversations.turns import Turn

# Even with no limit, no call can be made surely within less than this.
SHORTEST_TESTABLE = 2 * MARGIN
# Any written case must bear these delays, at each call or in all, since a network may cause them.
BORNE_BY_A_CALL, BORNE_BY_A_CASE = 0.25, 0.75


class Timer(NamedTuple):
    seconds: float
    starters: frozenset[str] | None  # the operations that start it; None if it runs from the start


def timers_of(trackers: Iterable[Tracker]) -> list[Timer]:
    found = (timer for each in trackers if each.is_timed for timer in _timers(each))
    return [each for each in found if each.seconds > SHORTEST_TESTABLE]


def _timers(tracker: Tracker) -> Iterator[Timer]:
    protocol = tracker.protocol
    scope = tracker.scope(tracker.start(Span(0, 0)), 0)
    for edge in protocol.edges:
        if after := edge.transition.after:
            entries = [
                e.transition for e in protocol.edges if e.target == edge.source and e.transition.to
            ]
            is_called = edge.source != protocol.initial and all(each.call for each in entries)
            yield Timer(after, frozenset(e.call or "" for e in entries) if is_called else None)
        elif "clocks" in edge.transition.pre.roots:
            resetting = frozenset(e.call or "" for e in protocol.transitions if e.reset)
            for mark in clock_marks(edge.transition.pre, scope):
                yield Timer(mark, resetting or None)


def has_room(deadline: float, spacing: float) -> bool:
    """Whether a call can surely come in time, one slot after the call that starts the timer."""
    return not spacing or spacing + 1.5 * MARGIN < deadline


def overrun(timers: list[Timer], turns: list[Turn]) -> Timer | None:
    """A timer that would still have been running at the last call, but for our own delays."""
    delay = 0.0
    for earlier, later in zip(turns[-2::-1], turns[:0:-1], strict=True):
        delay += later.pause - later.waited
        lasted = turns[-1].response.received - earlier.response.sent
        for timer in timers if delay > MARGIN else ():
            is_started = timer.starters is None or earlier.intent.operation.name in timer.starters
            if is_started and lasted - delay < timer.seconds < lasted + MARGIN:
                return timer
    return None


def undue_delay(turns: list[Turn]) -> float:
    """Our own delays between the calls, if something in the service may have expired in them."""
    delay = sum(each.pause - each.waited for each in turns[1:])
    return delay if delay > max(BORNE_BY_A_CALL * (len(turns) - 1), BORNE_BY_A_CASE) else 0.0
