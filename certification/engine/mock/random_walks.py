"""Random conversations with the right mock, in simulated time.

They tell whether a mutant can differ at all, so they owe nothing to the audition's strategies.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from random import Random
from urllib.parse import urlsplit

from certification.engine.bindings.base import Binding
from certification.engine.bindings.choice import bind
from certification.engine.bindings.serving import Heard, Incoming, Serving
from certification.engine.conversations.tracker import Position, Span, clock_marks
from certification.engine.mock.behaviour import CannotAnswer, RightBehaviour
from certification.engine.mock.recordings import Recording
from certification.engine.solving.composer import pinned, pins_of
from certification.engine.solving.repair import Repair
from certification.engine.values.valid import NoValue, draw, simplest
from portal.network.messages import Request
from registry.descriptions.expressions.nodes import (
    TRUE,
    Apply,
    Node,
    Scope,
    apply,
    clauses,
    replaced,
)
from registry.descriptions.expressions.operators import ORDERINGS, Undefined
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Transition
from registry.descriptions.specification import Specification
from registry.descriptions.values.shapes import Fields

WALKS = 40
STEPS = 30
AROUND_A_DEADLINE = (-0.3, 0.3, 1.0)


def random_walks(
    specification: Specification, params: Mapping[str, str], serving: Serving, seed: int
) -> Iterator[Recording]:
    binding = bind(specification.interface, "http://mock.invalid")
    for number in range(WALKS):
        random = Random(repr((seed, number)))
        yield RandomWalk(specification, params, binding, serving, random).walk()


def incoming(request: Request) -> Incoming:
    url = urlsplit(request.url)
    headers = {name.lower(): value.strip() for name, value in request.header_pairs}
    return Incoming(request.method, f"{url.path}?{url.query}", headers, request.body or b"")


class RandomWalk:
    def __init__(
        self,
        specification: Specification,
        params: Mapping[str, str],
        binding: Binding,
        serving: Serving,
        random: Random,
    ) -> None:
        self._binding, self._serving, self._random = binding, serving, random
        self._operations = {k: each for k, each in binding.operations.items() if not each.defect}
        self._seed = random.getrandbits(32)
        self._conduct = RightBehaviour(specification, params, self._seed)
        self._now = 0.0
        transitions = [t for each in specification.protocols for t in each.transitions]
        self._deadlines = sorted(
            {mark for each in transitions for mark in clock_marks(each.pre, Scope())}
            | {each.after for each in transitions if each.after}
        )

    def walk(self) -> Recording:
        recording, random = Recording(self._conduct, self._seed), self._random
        meant: tuple[str, Transition | None] | None = None
        for _ in range(STEPS if self._operations else 0):
            if self._deadlines and random.random() < 0.2:
                self._now += max(
                    random.choice(self._deadlines) + random.choice(AROUND_A_DEADLINE), 0
                )
            # Counters move only under repeated calls.
            meant = meant if meant and random.random() < 0.25 else self._choice()
            if operation := self._operations.get(meant[0]):
                with suppress(NoValue, Undefined, CannotAnswer):
                    request = self._binding.encode(operation, self._inputs(operation, meant[1]))
                    heard = self._serving.read(incoming(request))
                    if isinstance(heard, Heard) and not heard.breach:
                        recording(heard, self._now)
        return recording

    def _positions(self) -> Iterator[tuple[int, Position]]:
        when = Span(self._now, self._now)
        for index, each in enumerate(self._conduct.conversations):
            last = self._conduct.latest.get(each) or each.tracker.start(when)
            yield index, each.tracker.possible(last, when, margin=0)[-1]

    def _choice(self) -> tuple[str, Transition | None]:
        protocols = [each.protocol for each in self._conduct.conversations]
        edges = [e for at, p in self._positions() for e in protocols[at].edges_from(p.state)]
        calls = [edge.transition for edge in edges if edge.transition.call]
        if calls and self._random.random() < 0.75:
            transition = self._random.choice(calls)
            return transition.call or "", transition
        name = self._random.choice(list(self._operations))
        named = [t for each in protocols for t in each.operations.get(name, ())]
        return name, self._random.choice(named) if named else None

    def _inputs(self, operation: Operation, transition: Transition | None) -> Fields:
        request, random = operation.request, self._random
        inputs: Fields = simplest(request) if random.random() < 0.25 else draw(request, random)
        for index, position in self._positions():
            tracker = self._conduct.conversations[index].tracker
            own = transition if transition in tracker.protocol.transitions else None
            scope = tracker.scope(position, self._now, inputs)
            pins = pins_of(tracker.protocol, own, request, scope)
            inputs = pinned(request, inputs, pins)
            if own:
                repair = Repair(scope, "input", request, random, pins)
                inputs = repair.until(self._varied(own.pre), inputs)[1]
        return inputs

    def _varied(self, guard: Node) -> Node:
        """Most often the guard itself; else with one clause at its boundary, or turned round."""
        parts = list(clauses(guard))
        if not parts or self._random.random() < 0.5:
            return guard
        clause = self._random.choice(parts)
        other = apply("not", clause)
        if isinstance(clause, Apply) and clause.name in ORDERINGS and self._random.random() < 0.5:
            other = apply("=", *clause.operands)
        return apply("and", other, replaced(guard, clause, TRUE))
