"""A state machine over an interface, whichever notation it was drawn in."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property

from registry.descriptions.expressions.nodes import TRUE, Constant, Node, apply
from registry.descriptions.graphs import reached
from registry.descriptions.model.suite import Inputs, Level, Step
from registry.descriptions.problems import Place, Problem
from registry.descriptions.values.shapes import Fields
from registry.descriptions.wording import series


@dataclass(eq=False, kw_only=True)
class Transition:
    """Taken on a `call`, or by itself `after` so many seconds. Without `to` the state stays."""

    place: Place
    sources: tuple[str, ...]
    to: str | None = None
    call: str | None = None
    after: float | None = None
    inputs: Inputs = field(default_factory=dict)
    pre: Node = TRUE
    post: Node = TRUE
    set: dict[str, Node] = field(default_factory=dict)
    fault: str | None = None
    within: float | None = None
    reset: tuple[str, ...] = ()
    requirement: str = ""
    level: Level = "must"

    @property
    def expressions(self) -> tuple[Node, ...]:
        return (self.pre, self.post, *self.set.values(), *self.inputs.values())

    @property
    def label(self) -> str:
        guard = "" if self.pre is TRUE else f" [{'?' if self.pre.is_unreadable else self.pre}]"
        fault = f" / fault {self.fault}" if self.fault else ""
        return f"{self.call or f'after {self.after:g} s'}{guard}{fault}"


@dataclass(eq=False, frozen=True)
class Edge:
    """A transition from one of its states: the unit of coverage."""

    source: str
    transition: Transition

    @property
    def target(self) -> str:
        return self.transition.to or self.source

    def __str__(self) -> str:
        return f"{self.source} → {self.target}: {self.transition.label}"


@dataclass(eq=False, kw_only=True)
class Protocol:
    place: Place
    name: str
    initial: str
    transitions: tuple[Transition, ...]
    final: tuple[str, ...] = ()
    variables: Fields = field(default_factory=dict)
    clocks: tuple[str, ...] = ()
    inputs: Inputs = field(default_factory=dict)
    setup: tuple[Step, ...] = ()
    # What keeps the protocol from being fully judged. A run with any cannot pass.
    gaps: list[Problem] = field(default_factory=list)

    @property
    def whole(self) -> "Protocol":
        """With what a profile leaves out, which still decides what is illegal."""
        return self

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(Edge(source, each) for each in self.transitions for source in each.sources)

    @cached_property
    def states(self) -> tuple[str, ...]:
        ends = (state for edge in self.edges for state in (edge.source, edge.target))
        return tuple(dict.fromkeys((self.initial, *ends, *self.final)))

    @cached_property
    def operations(self) -> dict[str, list[Transition]]:
        """The transitions that name each operation, in their order."""
        found: dict[str, list[Transition]] = {}
        for transition in self.transitions:
            if transition.call:
                found.setdefault(transition.call, []).append(transition)
        return found

    @cached_property
    def _leaving(self) -> dict[str, dict[str | None, list[Edge]]]:
        found: dict[str, dict[str | None, list[Edge]]] = {state: {} for state in self.states}
        for edge in self.edges:
            found[edge.source].setdefault(edge.transition.call, []).append(edge)
        return found

    def edges_from(self, state: str) -> list[Edge]:
        return [edge for edges in self._leaving[state].values() for edge in edges]

    def edges_for(self, state: str, call: str | None) -> list[Edge]:
        """With None for `call`, those that time takes."""
        return self._leaving[state].get(call, [])

    def why_illegal(self, operation: str, state: str) -> str:
        """In a sentence without its full stop, given that the call is illegal."""
        if guards := [str(edge.transition.pre) for edge in self.edges_for(state, operation)]:
            return f"{operation} is allowed in state '{state}' only if {series(guards, 'or')}"
        sources = dict.fromkeys(f"'{s}'" for t in self.operations[operation] for s in t.sources)
        return f"{operation} is not allowed in state '{state}', only in {series(sources, 'or')}"

    @cached_property
    def reachable(self) -> frozenset[str]:
        return self.reachable_from(self.initial)

    def reachable_from(self, state: str) -> frozenset[str]:
        """This state and those that some chain of transitions leads to, guards aside."""
        return reached([state], lambda each: {edge.target for edge in self.edges_from(each)})

    def leading_to(self, state: str) -> frozenset[str]:
        """This state and those from which some chain of transitions leads to it, guards aside."""
        sources: defaultdict[str, set[str]] = defaultdict(set)
        for edge in self.edges:
            sources[edge.target].add(edge.source)
        return reached([state], sources.__getitem__)

    @cached_property
    def tokens(self) -> Inputs:
        """The inputs that tell one conversation from another: set from an opening answer."""
        issued = {
            name
            for edge in self.edges_from(self.initial)
            for name, value in edge.transition.set.items()
            if "result" in value.roots
        }
        return {path: value for path, value in self.inputs.items() if value.variables & issued}

    @cached_property
    def token_variables(self) -> frozenset[str]:
        return frozenset(name for value in self.tokens.values() for name in value.variables)

    def start_value(self, name: str) -> Node:
        """An empty list is given as the literal `[]`, which z3 can reason about."""
        first = self.variables[name]
        return apply("list") if first == [] else Constant(first)


@dataclass(eq=False, kw_only=True)
class Excerpt(Protocol):
    """The part of a protocol that a profile keeps. It shares its edges with the whole."""

    source: Protocol
    kept: frozenset[Edge]

    @classmethod
    def of(cls, whole: Protocol, admits: Callable[[Transition], bool]) -> "Excerpt":
        admitted = replace(whole, transitions=tuple(filter(admits, whole.transitions)))
        states = admitted.reachable
        kept = [each for each in whole.edges if admits(each.transition) and each.source in states]
        facts = {each.name: getattr(whole, each.name) for each in fields(whole)}
        facts["transitions"] = tuple(dict.fromkeys(each.transition for each in kept))
        facts["final"] = tuple(each for each in whole.final if each in states)
        return cls(source=whole, kept=frozenset(kept), **facts)

    @property
    def whole(self) -> Protocol:
        return self.source

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(each for each in self.source.edges if each in self.kept)
