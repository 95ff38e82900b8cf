"""Decides what a correct service would answer, whatever the wire looks like."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from random import Random
from typing import NamedTuple, TypeAlias

from certification.engine.bindings.base import Answer, Outcome
from certification.engine.bindings.serving import Form, Heard
from certification.engine.conversations.tracker import Call, Position, Span, Tracker
from certification.engine.mock.conversations import Conversations, Key, TooMuch
from certification.engine.mock.results import (
    Unsatisfiable,
    closed,
    plainest,
    satisfying,
    with_value,
)
from certification.engine.mock.scripts import Prompt, Scripts
from certification.engine.values.valid import NoValue
from registry.descriptions.expressions.nodes import TRUE, Node, Scope, all_of
from registry.descriptions.expressions.operators import Undefined
from registry.descriptions.model.protocol import Transition
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.specification import Specification
from registry.descriptions.values.shapes import Shape, Value


class CannotAnswer(Exception):
    """No right answer was found. Nothing has changed."""


class Reaction(NamedTuple):
    """`fault` is what the specification asks for, and `transition` what it followed."""

    form: Form
    result: Value
    reason: str = ""
    fault: str | None = None
    transition: Transition | None = None
    caller: Key | None = None
    forbidden_in: tuple[str, ...] = ()  # for an illegal call, the state in each protocol
    delay: float = 0


# A valid call and the time in seconds give a reaction, or raise `CannotAnswer`.
Behaviour: TypeAlias = Callable[[Heard, float], Reaction]


class Standing(NamedTuple):
    """Where the caller is in one protocol that names the operation."""

    conversations: Conversations
    key: Key | None
    position: Position
    scope: Scope
    legal: list[Transition]


class RightBehaviour:
    """A `Behaviour`. The same seed and calls give the same reactions."""

    def __init__(
        self,
        specification: Specification,
        params: Mapping[str, str],
        seed: int | None = None,
        invent: Callable[[Shape], Value] | None = None,
    ) -> None:
        """`invent` gives what a success starts from, in place of the plainest value."""
        self._invent = invent
        self._params, self._random = params, Random(seed)
        self._scripts = Scripts(specification, params)
        self.conversations = [
            Conversations(Tracker(each, params), specification) for each in specification.protocols
        ]
        self.latest: dict[Conversations, Position] = {}  # where the last calls left their callers

    def __call__(self, heard: Heard, now: float) -> Reaction:
        name = heard.responder.operation.name
        try:
            reaction = self._react(heard, now)
        except Undefined as error:
            raise CannotAnswer(f"the conditions on {name} cannot be decided: {error}") from error
        except NoValue as error:
            raise CannotAnswer(f"no answer to {name} fits the schema: {error}") from error
        except TooMuch as error:
            raise CannotAnswer("the conversation's variables have grown too large") from error
        if (variables := self._scripts.ends_setup(name, heard.inputs, reaction.result)) is not None:
            for each in self.conversations:
                each.start_over(variables, now)
        return reaction

    def _react(self, heard: Heard, now: float) -> Reaction:
        name = heard.responder.operation.name
        prompts = self._scripts.prompts(name, heard.inputs)
        naming = (each for each in self.conversations if name in each.protocol.operations)
        standings = [_standing(each, heard, now) for each in naming]
        if not standings:
            reaction = self._unruled(heard, prompts)
        elif any(each.legal for each in standings):
            reaction = self._legal(heard, standings, prompts)
        else:
            fault = next((each.fault for each in prompts if each.fault), ANY_FAULT)
            form, reason = heard.responder.forms(fault)[0], _why_illegal(name, standings[0])
            result, states = plainest(form.shape, reason), (s.position.state for s in standings)
            reaction = Reaction(form, result, reason, ANY_FAULT, forbidden_in=tuple(states))
        moves = [(each, _moved(each, heard, reaction, now)) for each in standings]
        for standing, position in moves:
            reaction = reaction._replace(caller=standing.conversations.keep(standing.key, position))
            self.latest[standing.conversations] = position
        self._scripts.advance(prompts, heard.inputs, reaction.form, reaction.result)
        return reaction

    def _start(self, form: Form, reason: str) -> Value:
        if self._invent and form.shape and not form.fault:
            return self._invent(form.shape)
        return plainest(form.shape, reason)

    def _unruled(self, heard: Heard, prompts: list[Prompt]) -> Reaction:
        fault = prompts[0].fault if prompts else None
        reason = "A suite expects this call to be refused." if fault else ""
        scope = Scope(params=self._params, input=heard.inputs)
        wishes = [each.wish for each in prompts if each.fault == fault]
        for condition in _ever_fewer(TRUE, wishes):
            for form in heard.responder.forms(fault):
                scope.status = form.status
                with suppress(Unsatisfiable, NoValue):
                    result = satisfying(form.shape, self._start(form, reason), condition, scope)
                    return Reaction(form, result, reason, fault)
        raise NoValue("none was found")

    def _legal(self, heard: Heard, standings: list[Standing], prompts: list[Prompt]) -> Reaction:
        """Takes the first transition that can be answered, or the one that a suite expects."""
        options = [(each, transition) for each in standings for transition in each.legal]
        if prompts:
            options.sort(key=lambda option: option[1].fault != prompts[0].fault)
        for standing, transition in options:
            alike = [
                (s, t) for s, t in options if s is not standing and t.fault == transition.fault
            ]
            wishes = [closed(t.post, s.scope) for s, t in alike]
            wishes += [each.wish for each in prompts if each.fault == transition.fault]
            for condition in _ever_fewer(transition.post, wishes):
                for form in heard.responder.forms(transition.fault):
                    with suppress(Unsatisfiable, NoValue):
                        return self._following([(standing, transition), *alike], form, condition)
        first = options[0][1]
        raise CannotAnswer(
            f"no answer to {first.call} was found that fits the schema and meets "
            f"{first.post} (line {first.place.line} of the protocol)"
        )

    def _following(
        self, options: list[tuple[Standing, Transition]], form: Form, condition: Node
    ) -> Reaction:
        standing, transition = options[0]
        reason = _why_fault(standing, transition) if transition.fault else ""
        start = self._start(form, reason)
        for each, taken in options:
            for path, token in each.conversations.fresh_tokens(taken, form.shape, self._random):
                assert form.shape
                start = with_value(form.shape, start, path, token)
        scope = copy(standing.scope)
        scope.status = form.status
        result = satisfying(form.shape, start, condition, scope)
        return Reaction(form, result, reason, transition.fault, transition)


def _standing(conversations: Conversations, heard: Heard, now: float) -> Standing:
    tracker, operation = conversations.tracker, heard.responder.operation
    key = conversations.key_of(operation, heard.inputs)
    position = conversations.position(key, now)
    scope = tracker.scope(position, now, heard.inputs)
    legal = [edge.transition for edge in tracker.legal(position.state, operation.name, scope)]
    return Standing(conversations, key, position, scope, legal)


def _moved(standing: Standing, heard: Heard, reaction: Reaction, now: float) -> Position:
    """The tracker says where the answer leads, as it does for the tester."""
    form = reaction.form
    outcome = Outcome.REFUSAL if form.fault else Outcome.SUCCESS
    answer = Answer(outcome, form.status, reaction.result, (form.fault,) if form.fault else ())
    call = Call(heard.responder.operation.name, heard.inputs, Span(now, now))
    ruling = standing.conversations.tracker.rulings(standing.position, call, answer, margin=0)[-1]
    return ruling.after or standing.position


def _ever_fewer(needed: Node, wishes: list[Node]) -> list[Node]:
    distinct = list({str(each): each for each in wishes if each is not TRUE}.values())
    counts = sorted({len(distinct), min(len(distinct), 1)} - {0}, reverse=True)
    return [*(all_of(needed, *distinct[:count]) for count in counts), needed]


def _why_fault(standing: Standing, transition: Transition) -> str:
    cause = "" if transition.pre is TRUE else f", since {transition.pre}"
    return f"{transition.call} is refused in state '{standing.position.state}'{cause}."


def _why_illegal(operation: str, standing: Standing) -> str:
    protocol, state = standing.conversations.protocol, standing.position.state
    reason = f"{protocol.why_illegal(operation, state)}."
    is_stranger = standing.key is None and protocol.tokens
    if is_stranger and not protocol.edges_for(state, operation):
        return f"{reason} The call carries no token that was issued here."
    return reason
