"""A mock with one fault put into it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from certification.engine.bindings.serving import Heard
from certification.engine.mock.behaviour import Behaviour, CannotAnswer, Reaction, RightBehaviour
from certification.engine.mock.results import plainest
from certification.engine.values.valid import NoValue
from registry.descriptions.model.protocol import Protocol
from registry.descriptions.problems import Place
from registry.descriptions.specification import Specification

Kind = Literal[
    "input",
    "result",
    "boundary",
    "clause",
    "target",
    "illegal call",
    "refusal",
    "set",
    "fault",
    "deadline",
]


@dataclass(eq=False, frozen=True)
class Mutant:
    """It follows a `changed` protocol, or is the right mock seen through a `distortion`.

    One with an `illegal_call` is right until that operation is called illegally in that state.
    """

    kind: Kind
    description: str
    place: Place
    operation: str | None  # it is right until this is called; None for a fault in what time does
    changed: tuple[Protocol, Protocol] | None = None
    distortion: Callable[[Behaviour], Behaviour] | None = None
    illegal_call: tuple[str, str] | None = None


def behaviour_of(
    mutant: Mutant | None, specification: Specification, params: Mapping[str, str], seed: int
) -> Behaviour:
    if mutant and mutant.changed:
        old, new = mutant.changed
        protocols = [new if each is old else each for each in specification.protocols]
        specification = replace(specification, protocols=protocols)
    conduct = RightBehaviour(specification, params, seed)
    return mutant.distortion(conduct) if mutant and mutant.distortion else conduct


def unabashed(behaviour: Behaviour) -> Behaviour:
    """A faulty service still answers when its data has left the schema."""

    def behave(heard: Heard, now: float) -> Reaction:
        try:
            return behaviour(heard, now)
        except CannotAnswer:
            form = heard.responder.forms(None)[0]
            with suppress(NoValue):
                return Reaction(form, plainest(form.shape))
            raise

    return behave
