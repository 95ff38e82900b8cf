"""Faults in following a protocol. Each is a protocol that differs from the right one in one way."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

from certification.engine.bindings.serving import Heard
from certification.engine.conversations.tracker import has_effect
from certification.engine.mock.behaviour import Behaviour, Reaction
from certification.engine.mock.mutants import Kind, Mutant
from certification.engine.mock.results import stated
from registry.descriptions.expressions.inference import step_of
from registry.descriptions.expressions.nodes import (
    FALSE,
    TRUE,
    Apply,
    Constant,
    Node,
    all_of,
    apply,
    clauses,
    none_of,
    replaced,
)
from registry.descriptions.expressions.operators import ORDERINGS, is_number
from registry.descriptions.model.interface import Interface
from registry.descriptions.model.protocol import Protocol, Transition
from registry.descriptions.model.suite import ANY_FAULT
from registry.descriptions.values.paths import field_at
from registry.descriptions.values.shapes import Number, item_of

LONGEST_DEADLINE = 5  # seconds; each mutant of one would have to be waited for
TURNED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
SLIP = 0.5  # seconds by which a deadline is missed, well outside what a tester must forgive


class Mutator:
    def __init__(self, protocol: Protocol, interface: Interface) -> None:
        self.protocol, self._operations = protocol, interface.operations
        self._tokens = protocol.token_variables

    def mutants(self) -> Iterator[Mutant]:
        for transition in self.protocol.transitions:
            if transition.call:
                yield from self._guards(transition)
                yield from self._faults(transition)
            if (transition.after or 0) <= LONGEST_DEADLINE:
                yield from self._targets(transition)
                yield from self._sets(transition)
                yield from self._deadlines(transition)
        for operation in self.protocol.operations:
            yield from self._illegal(operation)

    def _guards(self, old: Transition) -> Iterator[Mutant]:
        parts = list(clauses(old.pre))
        for clause in parts:
            kind: Kind = "deadline" if "clocks" in clause.roots else "boundary"
            for other in self._shifted(clause, old):
                yield self._guarded(kind, f"tests {other} instead of {clause}", old, clause, other)
            for truth in (TRUE, FALSE) if len(parts) > 1 else (TRUE,):
                phrase = f"takes {clause} to be always {truth}"
                yield self._guarded("clause", phrase, old, clause, truth)

    def _shifted(self, clause: Node, transition: Transition) -> Iterator[Node]:
        if not (isinstance(clause, Apply) and clause.name in ORDERINGS):
            return
        left, right = clause.operands
        if "clocks" in clause.roots:
            if not (isinstance(right, Constant) and float(right.value) > LONGEST_DEADLINE):
                slip = Constant(Decimal(str(SLIP)))
                yield from (apply(clause.name, left, apply(sign, right, slip)) for sign in "+-")
            return
        yield apply(TURNED[clause.name], left, right)
        sign = "+" if clause.name in ("<=", ">") else "-"
        step = Constant(self._step(clause, transition))
        yield apply(clause.name, left, apply(sign, right, step))

    def _step(self, clause: Node, transition: Transition) -> Decimal:
        request = self._operations[transition.call or ""].request
        fields = (field_at(request, r.path) for r in clause.references if r.root == "input")
        shapes = (item_of(f.shape) for f in fields if f)
        return min((step_of(s) for s in shapes if isinstance(s, Number)), default=Decimal(1))

    def _guarded(self, kind: Kind, phrase: str, old: Transition, was: Node, now: Node) -> Mutant:
        """What the new guard lets in goes this way, whichever transition would be right."""
        guard = replaced(old.pre, was, now)
        gained = _forced(replace(old, pre=all_of(guard, none_of(old.pre))))
        return self._mutant(kind, phrase, old, replace(old, pre=all_of(old.pre, guard)), gained)

    def _faults(self, old: Transition) -> Iterator[Mutant]:
        if not old.fault:
            return
        declared = self._operations[old.call or ""].faults
        if old.fault.isdecimal():
            declared = (
                *(f for f in declared if f in ("400", "404", "409", "410", "422")),
                "400",
                "409",
            )
        if old.fault != ANY_FAULT:
            other = next((each for each in declared if each != old.fault), ANY_FAULT)
            given = "an undeclared fault" if other == ANY_FAULT else f"the fault {other}"
            new = replace(old, fault=other, post=TRUE)
            yield self._mutant("fault", f"gives {given} instead of {old.fault}", old, new)
        if success := self._success(old.call or "", old.sources[0]):
            new = replace(old, to=success.to, set=self._effects(success))
            yield self._mutant("refusal", "is refused but still takes effect", old, new)

    def _targets(self, old: Transition) -> Iterator[Mutant]:
        states = self.protocol.states
        if old.to and old.sources != (old.to,):
            yield self._mutant("target", f"does not lead to '{old.to}'", old, replace(old, to=None))
        at = states.index(old.to or old.sources[0])
        for state in (*states[at + 1 :], *states[:at]):
            if state not in (*old.sources, self.protocol.initial) or len(states) == 2:
                phrase = f"leads to '{state}' by mistake"
                yield self._mutant("target", phrase, old, replace(old, to=state))
                break

    def _sets(self, old: Transition) -> Iterator[Mutant]:
        for name, value in old.set.items():
            if name in self._tokens:
                continue
            rest = {key: each for key, each in old.set.items() if key != name}
            yield self._mutant("set", f"does not change {name}", old, replace(old, set=rest))
            if is_number(self.protocol.variables.get(name)):
                new = replace(old, set=rest | {name: apply("+", value, Constant(1))})
                yield self._mutant("set", f"sets {name} too high by 1", old, new)

    def _deadlines(self, old: Transition) -> Iterator[Mutant]:
        for clock in old.reset:
            new = replace(old, reset=tuple(each for each in old.reset if each != clock))
            yield self._mutant("deadline", f"does not reset {clock}", old, new)
        for seconds in (old.after + SLIP, old.after - SLIP) if old.after else ():
            if seconds > 0:
                new = replace(old, after=seconds)
                yield self._mutant("deadline", f"comes after {seconds:g} s", old, new)
        if old.within and old.within <= LONGEST_DEADLINE:
            words = f"{_named(old)} takes more than {old.within:g} s."
            yield Mutant("deadline", words, old.place, old.call, distortion=partial(_slow, old))

    def _illegal(self, operation: str) -> Iterator[Mutant]:
        for state in self.protocol.states:
            if (success := self._success(operation, state)) is None:
                return
            legal = [edge.transition.pre for edge in self.protocol.edges_for(state, operation)]
            if TRUE in legal or state not in self.protocol.reachable:
                continue
            here = replace(success, sources=(state,), pre=none_of(*legal) if legal else success.pre)
            when = " although no guard holds" if legal else ""
            found = [self._mutant("illegal call", f"is accepted{when}", here, ahead=_forced(here))]
            silent = replace(here, fault=ANY_FAULT, post=TRUE, set=self._effects(success))
            # A caller who was given no token cannot come back to see the effect.
            if has_effect(silent) and not (self._tokens and state == self.protocol.initial):
                phrase = "is refused as illegal but still takes effect"
                found.append(self._mutant("refusal", phrase, here, ahead=(silent,)))
            yield from (replace(each, illegal_call=(operation, state)) for each in found)

    def _success(self, operation: str, state: str) -> Transition | None:
        """The one whose code a service would run by mistake."""
        found = (each for each in self.protocol.operations[operation] if not each.fault)
        return min(found, key=lambda each: state not in each.sources, default=None)

    def _effects(self, transition: Transition) -> dict[str, Node]:
        """What it sets, as far as that can be told without its result."""
        given, effects = dict(stated(transition.post)), {}
        for name, value in transition.set.items():
            for each in value.references:
                if each.root == "result" and each.path in given:
                    value = replaced(value, each, given[each.path])
            if "result" not in value.roots:
                effects[name] = value
        return effects

    def _mutant(
        self,
        kind: Kind,
        phrase: str,
        old: Transition,
        new: Transition | None = None,
        ahead: tuple[Transition, ...] = (),
    ) -> Mutant:
        kept = (new if new and each is old else each for each in self.protocol.transitions)
        changed = replace(self.protocol, transitions=(*ahead, *kept))
        return Mutant(
            kind, f"{_named(old)} {phrase}.", old.place, old.call, (self.protocol, changed)
        )


def _forced(transition: Transition) -> tuple[Transition, ...]:
    """A faulty service answers something also where the postcondition cannot be met."""
    return transition, replace(transition, post=TRUE)


def _named(transition: Transition) -> str:
    states = " or ".join(f"'{each}'" for each in transition.sources)
    return f"In {states}, {transition.call or f'the step after {transition.after:g} s'}"


def _slow(transition: Transition, right: Behaviour) -> Behaviour:
    def behave(heard: Heard, now: float) -> Reaction:
        reaction = right(heard, now)
        is_late = reaction.transition is transition
        return reaction._replace(delay=(transition.within or 0) + 0.1) if is_late else reaction

    return behave
