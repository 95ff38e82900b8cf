"""Turns a chart into flat transitions: one state for each set of states that can be active."""

from collections import Counter, deque
from dataclasses import dataclass, replace
from itertools import product

from registry.descriptions.expressions.nodes import TRUE, Node, all_of, conjuncts, none_of
from registry.descriptions.formats.drawings.binder import Move
from registry.descriptions.formats.drawings.chart import Vertex
from registry.descriptions.formats.drawings.network import Network
from registry.descriptions.formats.drawings.stepping import Memory, Stepper, TooLarge, Trail
from registry.descriptions.model.protocol import Transition

MAX_STATES = 1_000
MAX_TRANSITIONS = 10_000
UNNAMED = {"initial": "start", "final": "end", "terminate": "terminated"}

Configuration = tuple[frozenset[Vertex], Memory]
Choice = tuple[tuple[Node, ...], tuple[Move, ...]]  # under these guards, these moves fire together


@dataclass(eq=False)
class Step:
    """A flat transition from one state, with the moves that it is made of."""

    transition: Transition
    trail: Trail


class Flattener:
    """Raises `TooLarge` past the limits. In a `blind` state no call can be judged."""

    def __init__(self, network: Network) -> None:
        self.network, self.book, self.stepper = network, network.book, Stepper(network)
        self.names: dict[Configuration, str] = {}
        self.steps: list[Step] = []
        self.blind: dict[str, Node] = {}
        self.finals: list[str] = []
        self._waiting: deque[Configuration] = deque()
        self._uses: Counter[str] = Counter()
        self._namesakes = Counter(each.name for each in network.chart.states)

    def name(self, trail: Trail) -> str:
        """Of the state in which the trail ends, which is explored in due course."""
        # What a history mark recalls is of no use while its own state is active.
        memory = frozenset(
            (mark, states)
            for mark, states in trail.memory
            if states and mark.region and mark.region.owner not in trail.active
        )
        if (key := (trail.active, memory)) not in self.names:
            if len(self.names) == MAX_STATES:
                raise TooLarge
            past = self._title(frozenset(each for _, states in memory for each in states))
            name = base = self._title(trail.active) + (f" (was {past})" if memory else "")
            while self._uses[name]:
                self._uses[base] += 1
                name = f"{base} {self._uses[base]}"
            self._uses[name] += 1
            self.names[key] = name
            self._waiting.append(key)
        return self.names[key]

    def explore(self) -> None:
        """Also from states that nothing leads to, so that lint and exports see them."""
        self._drain()
        visited = {each for active, _ in self.names for each in active}
        for state in self.network.chart.states:
            is_used = self.network.leaving[state] or state in self.network.finals
            if state not in visited and is_used and all(len(v.regions) < 2 for v in state.lineage):
                self.name(Trail(active=frozenset(state.lineage)))
                visited |= self._drain()
        self._check_timers()

    def _drain(self) -> set[Vertex]:
        visited: set[Vertex] = set()
        while self._waiting:
            configuration = self._waiting.popleft()
            visited |= configuration[0]
            self._visit(configuration)
        return visited

    def _title(self, active: frozenset[Vertex]) -> str:
        owners = {each.region.owner for each in active if each.region}
        return " + ".join(self._word(v) for v in self.stepper.ordered(active) if v not in owners)

    def _word(self, vertex: Vertex) -> str:
        word, around = vertex.name or UNNAMED.get(vertex.kind, "state"), vertex.lineage[1:]
        is_clear = vertex.name and self._namesakes[vertex.name] < 2
        return word if is_clear or not around else f"{around[0].name}.{word}"

    def _visit(self, configuration: Configuration) -> None:
        name, here = self.names[configuration], Trail(*configuration)
        active = self.stepper.ordered(here.active)
        moves = [m for v in active for m in self.network.leaving[v] if here.active >= {*m.joined}]
        self.stepper.spend(len(moves) * len(active))
        ends = (
            v for v in active if v.kind == "terminate" or (v.kind == "final" and not v.lineage[1:])
        )
        if any(ends) or not self.network.finals.isdisjoint(active):
            self.finals.append(name)
        for vertex in active:
            for doubt in vertex.doubts:
                message = f"no call is judged in '{vertex.name}', since {doubt}"
                self.blind.setdefault(name, self.book.doubt(vertex.place, message))
        for move in moves:
            if move.unbound:
                self.blind.setdefault(name, move.unbound)
                for trail in self.stepper.settle(self.stepper.take(here, move)):
                    if not trail.doubt:
                        self.name(trail)
            elif move.terms.after:
                self._fire(name, here, ((move.guard,), (move,)))
        for call in dict.fromkeys(each.terms.call for each in moves if each.terms.call):
            called = [each for each in moves if each.terms.call == call]
            for choice in self._choices(self.network.chart.root, active, called):
                self._fire(name, here, choice)

    def _choices(self, vertex: Vertex, active: list[Vertex], moves: list[Move]) -> list[Choice]:
        """All regions answer a call together, and a state only where none within it does."""
        inner = (each for each in active if each.region and each.region.owner is vertex)
        regions = [found for each in inner if (found := self._choices(each, active, moves))]
        together: list[Choice] = [((), ())]
        for choices in regions:
            is_sure = any(all_of(*guards) is TRUE for guards, _ in choices)
            idle = [] if is_sure else [((none_of(*(all_of(*g) for g, _ in choices)),), ())]
            self.stepper.spend(10 * len(together) * len(choices))
            together = [(a[0] + b[0], a[1] + b[1]) for a, b in product(together, choices + idle)]
        own = [each for each in moves if each.source is vertex]
        return [each for each in together if each[1]] + [
            ((move.guard, *guards), (move,))
            for guards, fired in together
            if not fired
            for move in own
        ]

    def _fire(self, source: str, here: Trail, choice: Choice) -> None:
        guards, moves = choice
        trail = replace(here, guards=guards)
        for move in moves:
            before = trail
            trail = self.stepper.take(trail, move)
            if move.source not in before.active - before.entered or (
                (before.entered & before.active) - trail.active
            ):
                message = "this transition competes with one in another region. Guard one of them."
                trail = replace(trail, doubt=self.book.doubt(move.arrow.place, message))
        for end in self.stepper.settle(trail):
            if len(self.steps) == MAX_TRANSITIONS:
                raise TooLarge
            self.steps.append(Step(self._transition(source, end), end))

    def _transition(self, source: str, trail: Trail) -> Transition:
        terms = [each.terms for each in trail.moves]
        guards = conjuncts(all_of(*trail.guards))
        late = [each for each in guards if not each.roots.isdisjoint(("result", "status"))]
        faults = (each.terms.fault or each.effect.fault for each in trail.moves)
        return replace(
            terms[0],
            sources=(source,),
            to=self.name(trail) if trail.entered and not trail.doubt else None,
            inputs={path: value for each in terms for path, value in each.inputs.items()},
            pre=all_of(*(each for each in guards if each not in late), trail.doubt or TRUE),
            post=all_of(*late, *trail.checks),
            set=dict(trail.changes),
            fault=next(filter(None, faults), None),
            reset=tuple(dict.fromkeys(clock for each in terms for clock in each.reset)),
            requirement=next((each.requirement for each in terms if each.requirement), ""),
        )

    def _check_timers(self) -> None:
        """A flat state's time starts when it is entered, so the drawn state's must too."""
        restarted: dict[str | None, frozenset[Vertex]] = {}
        for step in self.steps:
            to, entered = step.transition.to, step.trail.entered
            restarted[to] = restarted.get(to, entered) & entered
        for step in self.steps:
            move, (source,) = step.trail.moves[0], step.transition.sources
            if step.transition.after and move.source not in restarted.get(source, {move.source}):
                message = (
                    f"the time in '{move.source.name}' runs on while other states change, which"
                    " cannot be followed. Start this transition from a simple state."
                )
                self.blind.setdefault(source, self.book.doubt(move.arrow.place, message))
