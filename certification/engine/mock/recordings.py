"""Calls with the right mock's reactions, against which a mutant can be compared."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from certification.engine.bindings.serving import Heard
from certification.engine.mock.conduct import Behaviour, CannotAnswer, Reaction
from registry.descriptions.expressions.operators import equal
from registry.descriptions.paths import Path, value_at
from registry.descriptions.suite import ANY_FAULT

WHOLE: tuple[Path, ...] = ((),)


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

    def __call__(self, heard: Heard, now: float) -> Reaction:
        reaction = self.right(heard, now)
        self.takes.append(Take(heard, now, reaction))
        return reaction

    def departures(self, make: Callable[[int], Behaviour]) -> Iterator[tuple[Take, Reaction]]:
        """Where a behaviour, made afresh from the seed, reacts otherwise to the same calls."""
        other = make(self.seed)
        for take in self.takes:
            try:
                reaction = other(take.heard, take.when)
            except CannotAnswer:
                continue  # its values have left the schema, which shows elsewhere or nowhere
            if differ(take.reaction, reaction):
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
