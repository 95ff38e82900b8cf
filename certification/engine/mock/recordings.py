"""Calls with the right mock's reactions, against which a mutant can be compared."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from certification.engine.bindings.serving import Heard
from certification.engine.mock.behaviour import Behaviour, CannotAnswer, Reaction
from certification.engine.mock.mutants import Mutant, unabashed
from registry.descriptions.expressions.operators import equal
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.values.paths import Path, value_at

WHOLE: tuple[Path, ...] = ((),)

Make = Callable[[int], Behaviour]


class Take(NamedTuple):
    heard: Heard
    when: float
    reaction: Reaction


@dataclass
class Recording:
    """A `Behaviour` that notes what `right`, made with this seed, does."""

    right: Behaviour
    seed: int
    takes: list[Take] = field(default_factory=list)
    has_gaps: bool = False  # some call had no right answer
    _illegal: set[tuple[str, str]] = field(default_factory=set)

    def __call__(self, heard: Heard, now: float) -> Reaction:
        try:
            reaction = self.right(heard, now)
        except CannotAnswer:
            self.has_gaps = True
            raise
        self.takes.append(Take(heard, now, reaction))
        self._illegal |= {(heard.responder.operation.name, s) for s in reaction.forbidden_in}
        return reaction

    def departures(self, mutant: Mutant, make: Make) -> Iterator[tuple[Take, Reaction]]:
        """Where the mutant, made afresh from the seed, reacts otherwise to the same calls."""
        if mutant.illegal_call and mutant.illegal_call not in self._illegal:
            return
        other = unabashed(make(self.seed))
        for take in self.takes:
            with suppress(CannotAnswer):
                if differ(take.reaction, reaction := other(take.heard, take.when)):
                    yield take, reaction

    def up_to(self, last: Take) -> list[Take]:
        return [*takewhile(lambda take: take is not last, self.takes), last]


def differ(right: Reaction, other: Reaction, paths: tuple[Path, ...] = WHOLE) -> bool:
    """In outcome, in speed or in these parts of the result. A refusal's wording does not count."""
    if right.fault == ANY_FAULT and other.form.fault:
        return False
    outcomes = {(each.form.status, each.form.fault, each.delay) for each in (right, other)}
    if len(outcomes) > 1:
        return True
    if right.form.fault and (paths == WHOLE or right.reason != other.reason):
        return False
    return not all(equal(value_at(right.result, p), value_at(other.result, p)) for p in paths)
