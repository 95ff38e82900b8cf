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


class Misheard(Exception):
    """The call is not the one that was recorded."""


class Take(NamedTuple):
    heard: Heard
    when: float
    reaction: Reaction

    def repeat(self, heard: Heard, _now: float) -> Reaction:
        if heard.inputs is not self.heard.inputs:
            raise Misheard
        return self.reaction


@dataclass
class Recording:
    """A `Behaviour` that notes what `right`, made with this seed, does."""

    right: Behaviour
    seed: int
    takes: list[Take] = field(default_factory=list)
    has_gaps: bool = False  # some call had no right answer
    _called: set[str] = field(default_factory=set)
    _illegal: set[tuple[str, str]] = field(default_factory=set)

    def __call__(self, heard: Heard, now: float) -> Reaction:
        try:
            reaction = self.right(heard, now)
        except CannotAnswer:
            self.has_gaps = True
            raise
        self.takes.append(Take(heard, now, reaction))
        self._called.add(name := heard.responder.operation.name)
        self._illegal |= {(name, state) for state in reaction.forbidden_in}
        return reaction

    def departures(self, mutant: Mutant, make: Make) -> Iterator[tuple[Take, Reaction]]:
        """Where the mutant, made afresh from the seed, reacts otherwise to the same calls."""
        if mutant.operation and mutant.operation not in self._called:
            return
        if mutant.illegal_call and mutant.illegal_call not in self._illegal:
            return
        known = 0
        if mutant.distortion and not mutant.changed:
            # Until it mishears a call, the right mock behind it need not be asked again.
            with suppress(Misheard):
                for take in self.takes:
                    reaction = mutant.distortion(take.repeat)(take.heard, take.when)
                    if reaction is not take.reaction and differ(take.reaction, reaction):
                        yield take, reaction
                    known += 1
                return
        other = unabashed(make(self.seed))
        for number, take in enumerate(self.takes):
            with suppress(CannotAnswer):
                reaction = other(take.heard, take.when)
                if number >= known and differ(take.reaction, reaction):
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
