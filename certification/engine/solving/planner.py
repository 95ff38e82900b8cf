"""Finds a chain of calls to a goal: by trying likely ones first, and then by asking z3."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

from certification.engine.conversations.tracker import Position, Span, Tracker
from certification.engine.solving.composer import Composer, Manner
from certification.engine.solving.goals import Goal, Move, wishes_along
from certification.engine.solving.rehearsal import Rehearsal
from registry.descriptions.expressions.inference import Inference
from registry.descriptions.expressions.nodes import TRUE, Node, conjuncts
from registry.descriptions.model.interface import Operation
from registry.descriptions.model.protocol import Edge, Transition
from registry.descriptions.values.paths import field_at

if TYPE_CHECKING:
    from certification.engine.solving.unrolling import Unrolling

TRIES = 4
DETOURS = 0.7  # a good chance of an extra call, where richer data is wanted
ENABLING_MOVES = 2
FEW_EXTRA_MOVES = (0, 2)
MORE_EXTRA_MOVES = (6, 14)
MANY_EXTRA_MOVES = (6, 12, 20, 32, 64, 128)
COST_OF_A_WAITED_SECOND = 3


@dataclass(frozen=True, slots=True)
class Route:
    """The moves, and the goal with the values that met it at their end."""

    moves: list[Move]
    goal: Goal

    @property
    def waits(self) -> bool:
        return any(move.edge.transition.after for move in self.moves)


class Planner:
    """Plans within one protocol, using only the operations that may be called."""

    def __init__(
        self, tracker: Tracker, operations: Mapping[str, Operation], usable: Collection[str]
    ) -> None:
        self.tracker, self.protocol, self.operations = tracker, tracker.protocol, operations
        self.composer = Composer(tracker, operations)
        self.usable = usable
        self.start = tracker.start(Span(0, 0))
        self._ways: dict[str, list[Move]] = {}
        self._proofs: dict[tuple[Goal, bool], bool] = {}
        self._unreachable: set[str] = set()

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.protocol, self.operations)

    @cached_property
    def told_variables(self) -> frozenset[str]:
        """Those whose values may come from the service's answers."""
        sets = [pair for each in self.protocol.transitions for pair in each.set.items()]
        told: set[str] = set()
        for _ in self.protocol.variables:
            told |= {name for name, v in sets if "result" in v.roots or v.variables & told}
        return frozenset(told)

    @cached_property
    def _unrolling(self) -> "Unrolling":
        from certification.engine.solving.unrolling import Unrolling  # z3 is slow to import

        return Unrolling(self.protocol, self.inference, dict(self.operations))

    def is_untied(self, operation: str) -> bool:
        """Whether the call has no place for the token, and so belongs to no conversation."""
        protocol, request = self.protocol, self.operations[operation].request
        issued = protocol.token_variables
        given = (each.inputs for each in protocol.operations.get(operation, ()))
        return bool(issued) and not any(
            value.variables & issued and field_at(request, path)
            for inputs in (protocol.inputs, *given)
            for path, value in inputs.items()
        )

    def is_left_to_service(self, transition: Transition) -> bool:
        """Whether it takes from the answer a value that no `post` fixes and some guard reads."""
        told = {str(each) for each in transition.post.references if each.root == "result"}
        # One equation in two fields of the answer fixes neither.
        fixed = told if len(told) <= len(conjuncts(transition.post)) else set()
        guarded = {name for each in self.protocol.transitions for name in each.pre.variables}
        return any(
            each.root == "result" and str(each) not in fixed
            for name in guarded & transition.set.keys()
            for each in transition.set[name].references
        )

    def can_take(self, edge: Edge, patience: float) -> bool:
        transition = edge.transition
        return transition.after <= patience if transition.after else transition.call in self.usable

    def guess(
        self, position: Position, now: float, goal: Goal, manner: Manner, detours: float = 0
    ) -> Route | None:
        """Rehearses short ways through the states. `detours` is the chance of an extra call."""
        failures: Counter[Edge] = Counter()
        for attempt in range(TRIES):
            if (path := self._path(position.state, goal.state, manner, failures)) is None:
                return None
            tried = replace(manner, plain=manner.plain and not attempt)
            rehearsal = Rehearsal(self.composer, position, now, tried)
            for edge, wish in zip(path, wishes_along(path, goal.condition), strict=True):
                if manner.random.random() < detours:
                    self._stir(rehearsal, None)
                if not self._enabled(rehearsal, Move(edge, wish=wish)):
                    failures[edge] += 1
                    break
            else:
                if manner.random.random() < detours:
                    self._stir(rehearsal, goal.condition if goal.condition.variables else None)
                if route := self._finish(rehearsal, goal, ENABLING_MOVES):
                    return route
                if not rehearsal.moves:  # there was no choice of way, so another try is the same
                    break
        return None

    def solve(
        self, position: Position, goal: Goal, manner: Manner, extras: tuple[int, ...] = ()
    ) -> Route | None:
        """With `extras`, tries hard for routes that many moves longer than the shortest way."""
        path = self._path(position.state, goal.state, manner, Counter())
        if path is None or self._unrolling.is_absurd(goal):
            return None
        edges = self._edges_between(position.state, goal.state, manner)
        tried = extras or self._worthwhile_extras(position, goal)
        depths = (len(path) + extra for extra in (tried if edges else [0]))
        if (
            found := self._unrolling.route(position, goal, edges, depths, hard=bool(extras))
        ) is None:
            return None
        moves, wish = found
        return Route(moves, replace(goal, wishes=(wish, *goal.wishes)))

    def opening(self, goal: Goal, manner: Manner, detours: float = 0) -> Route | None:
        """A route from the start of a conversation."""
        if goal.state in self._unreachable:
            return None
        route = self.guess(self.start, 0, goal, manner, detours) or self._by_known_way(goal, manner)
        return self._remembered(route or self.solve(self.start, goal, manner))

    def distant_opening(
        self, goal: Goal, manner: Manner, extras: tuple[int, ...] = MANY_EXTRA_MOVES
    ) -> Route | None:
        return self._remembered(self.solve(self.start, goal, manner, extras))

    def is_infeasible(self, goal: Goal, hard: bool = False) -> bool:
        """Whether it is proved that no conversation can meet the goal."""
        if goal.state not in self.protocol.reachable or goal.state in self._unreachable:
            return True
        if self._unrolling.is_absurd(goal):
            return True
        if (goal, hard) not in self._proofs:
            self._proofs[goal, hard] = self._is_ruled_out(goal, hard)
        return self._proofs[goal, hard]

    def _edges_between(self, source: str, target: str, manner: Manner) -> list[Edge]:
        """Any other edge would only make z3's question larger."""
        states = self.protocol.reachable_from(source) & self.protocol.leading_to(target)
        edges = (each for each in self.protocol.edges if {each.source, each.target} <= states)
        return [each for each in edges if self.can_take(each, manner.patience)]

    def _worthwhile_extras(self, position: Position, goal: Goal) -> Iterator[int]:
        """A proof that there is no route costs less than a long search for one."""
        yield from FEW_EXTRA_MOVES
        if position is not self.start or not self.is_infeasible(goal):
            yield from MORE_EXTRA_MOVES

    def _is_ruled_out(self, goal: Goal, hard: bool) -> bool:
        if goal.state not in self._ways and self._unrolling.is_unreachable(
            self.start, Goal(goal.state), hard
        ):
            self._unreachable.add(goal.state)
            return True
        return self._unrolling.is_unreachable(self.start, goal, hard)

    def _remembered(self, route: Route | None) -> Route | None:
        if route:
            self._ways.setdefault(route.goal.state, route.moves)
        return route

    def _by_known_way(self, goal: Goal, manner: Manner) -> Route | None:
        way = self._ways.get(goal.state)
        if way is None or not all(self.can_take(move.edge, manner.patience) for move in way):
            return None
        rehearsal = Rehearsal(self.composer, self.start, 0, manner)
        return self._finish(rehearsal, goal, 0) if all(map(rehearsal.make, way)) else None

    def _finish(self, rehearsal: Rehearsal, goal: Goal, stirs: int) -> Route | None:
        while (inputs := rehearsal.inputs_for(goal)) is None:
            if not stirs or not self._stir(rehearsal, goal.condition):
                return None
            stirs -= 1
        return Route(rehearsal.moves, replace(goal, base=inputs))

    def _enabled(self, rehearsal: Rehearsal, move: Move) -> bool:
        for _ in range(ENABLING_MOVES):
            if rehearsal.make(move):
                return True
            if not self._stir(rehearsal, move.edge.transition.pre):
                return False
        return rehearsal.make(move)

    def _stir(self, rehearsal: Rehearsal, condition: Node | None) -> bool:
        """Stays in the state, and changes a variable that the condition reads."""
        manner = rehearsal.manner
        edges = [
            edge
            for edge in self.protocol.edges_from(rehearsal.position.state)
            if edge.target == edge.source and self.can_take(edge, 0) and edge.transition.set
            if condition is None or not condition.variables.isdisjoint(edge.transition.set)
        ]
        manner.random.shuffle(edges)
        wishes = (wishes_along([edge], condition or TRUE)[0] for edge in edges)
        return any(
            rehearsal.make(Move(e, wish=wish)) for e, wish in zip(edges, wishes, strict=True)
        )

    def _path(
        self, source: str, target: str, manner: Manner, failures: Counter[Edge]
    ) -> list[Edge] | None:
        order = count()
        queue: list[tuple[float, int, str, list[Edge]]] = [(0, 0, source, [])]
        settled = set()
        while queue:
            cost, _, state, path = heapq.heappop(queue)
            if state == target:
                return path
            if state in settled:
                continue
            settled.add(state)
            for edge in self.protocol.edges_from(state):
                if edge.target not in settled and self.can_take(edge, manner.patience):
                    step = _cost(edge) + 3 * failures[edge] + manner.random.random() / 4
                    heapq.heappush(queue, (cost + step, next(order), edge.target, [*path, edge]))
        return None


def _cost(edge: Edge) -> float:
    """A fault may be for the service to decide, so a way without one is surer."""
    transition = edge.transition
    return 1 + COST_OF_A_WAITED_SECOND * (transition.after or 0) + bool(transition.fault)
