"""Tells an answer that is wrong from one that only came at the wrong time."""

from contextlib import suppress
from dataclasses import replace

from certification.engine.bindings.base import Answer
from certification.engine.conversations.tracker import Call, Position, Ruling, Tracker
from certification.engine.judging.charge import Charge, Needs
from registry.descriptions.expressions.operators import Undefined

LEEWAY = 30.0  # how much earlier or later the call is imagined
AT_ONCE = 0.2  # so soon after a start, no reading of any clock explains a wrong answer


def timing_charge(
    tracker: Tracker, since: Position, call: Call, answer: Answer, charge: Charge
) -> tuple[Charge, Position] | None:
    """The charge as a matter of timing, if the answer would have been right at another moment.

    With it comes the position that the answer points to.

    `since` is where the last call with any effect left the service.
    """
    fits: list[Ruling] = []
    with suppress(Undefined):
        others = tracker.rulings(since, call, answer, LEEWAY) if tracker.is_timed else []
        fits = [each for each in others if each.after]
    if not fits:
        return None
    now = tracker.possible(since, call.when)[0]
    ours = now.lapsed
    nearest = min(fits, key=lambda each: abs(len(each.before.lapsed) - len(ours)))
    theirs = nearest.before.lapsed
    shown = replace(nearest.after or nearest.before, entered=call.when)
    is_late = len(theirs) < len(ours)
    starts = now.resets.values() if len(theirs) == len(ours) else [now.entered]
    if not is_late and all(call.when.latest - each.earliest < AT_ONCE for each in starts):
        return None
    if len(theirs) == len(ours):  # a clock, not a deadline
        return replace(charge, needs=Needs.RECURRENCE), shown
    edge = ours[len(theirs)] if is_late else theirs[len(ours)]
    rule = f"'{edge.source}' lasts {edge.transition.after:g} s and then leads to '{edge.target}'"
    fact = "as if that time had not passed" if is_late else "as if that time had passed already"
    late_or_early = replace(
        charge,
        check="deadline",
        message=f"{charge.message} The state {rule}; the service answers {fact}.",
        detail=f"{tracker.protocol.name}: {edge}, {'late' if is_late else 'early'}",
        requirement=edge.transition.requirement or charge.requirement,
        level="should" if edge.transition.level == "should" else charge.level,
        needs=Needs.RECURRENCE,
    )
    return late_or_early, shown
