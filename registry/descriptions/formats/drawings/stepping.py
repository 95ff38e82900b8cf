"""Follows moves through a chart until it comes to rest, as UML's run-to-completion step does."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from registry.descriptions.expressions.nodes import TRUE, Node, none_of
from registry.descriptions.formats.drawings.binder import Move
from registry.descriptions.formats.drawings.chart import Region, Vertex
from registry.descriptions.formats.drawings.network import Network
from registry.descriptions.formats.drawings.phrases import Changes, Effect
from registry.descriptions.problems import Place

MAX_MOVES_IN_A_STEP = 100
MAX_WORK = 2_000_000

Memory = frozenset[tuple[Vertex, frozenset[Vertex]]]


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Trail:
    """A step under way. With a `doubt` it ends, and where it leads is not known."""

    active: frozenset[Vertex] = frozenset()
    memory: Memory = frozenset()  # for each history mark, the states that were left
    guards: tuple[Node, ...] = ()
    checks: tuple[Node, ...] = ()
    changes: Changes = field(default_factory=dict)
    moves: tuple[Move, ...] = ()
    entered: frozenset[Vertex] = frozenset()
    declined: frozenset[Vertex] = frozenset()  # states whose automatic moves were not taken
    doubt: Node | None = None


class Stepper:
    def __init__(self, network: Network) -> None:
        self.network, self.book, self.root = network, network.book, network.chart.root
        self._order = {each: index for index, each in enumerate(self.root.inside())}
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise TooLarge

    def ordered(self, vertices: frozenset[Vertex]) -> list[Vertex]:
        """As drawn, each state before those within it."""
        last = len(self._order)
        return sorted(vertices, key=lambda each: (self._order.get(each, last), each.name))

    def take(self, trail: Trail, move: Move) -> Trail:
        """Its guard is the caller's concern."""
        self.spend(10 + len(trail.active))
        trail = replace(trail, moves=(*trail.moves, move))
        if move.arrow.kind == "internal":
            return self.act(trail, move.effect, move.arrow.place)
        scope = _scope(move)
        if scope is None or move.arrow.target is None:
            return self._lost(trail, move.arrow.place, "this transition leads to no one place.")
        trail = self.act(self._leave(trail, scope), move.effect, move.arrow.place)
        return self.enter(trail, move.target)

    def act(self, trail: Trail, effect: Effect, place: Place) -> Trail:
        checks = tuple(self.book.after(place, each, trail.changes) for each in effect.checks)
        new = {n: self.book.after(place, each, trail.changes) for n, each in effect.changes.items()}
        self.spend(sum(len(each.references) for each in (*checks, *new.values())))
        return replace(trail, checks=trail.checks + checks, changes=trail.changes | new)

    def enter(self, trail: Trail, target: Vertex) -> Trail:
        for vertex in reversed(target.lineage):
            if vertex in trail.active:
                continue
            if any(each.region is vertex.region for each in trail.active):
                message = "a fork must lead into separate regions, but two branches end here."
                return self._lost(trail, vertex.place, message)
            trail = replace(
                trail,
                active=trail.active | {vertex},
                entered=trail.entered | {vertex},
                declined=trail.declined - {vertex},
            )
            for effect in self.network.on_entry.get(vertex, ()):
                trail = self.act(trail, effect, vertex.place)
        return trail

    def settle(self, start: Trail) -> Iterator[Trail]:
        """Each way in which the step can end."""
        waiting = [start]
        while waiting:
            trail = waiting.pop()
            self.spend(10 + len(trail.active))
            if len(trail.moves) > MAX_MOVES_IN_A_STEP + len(self._order):
                message = "transitions without a trigger go round in a circle here."
                yield self._lost(start, trail.moves[-1].arrow.place, message)
                return
            if trail.doubt or (onward := self._onward(trail)) is None:
                yield trail
            else:
                waiting += reversed(onward)

    def _onward(self, trail: Trail) -> list[Trail] | None:
        active = self.ordered(trail.active)
        for vertex in active:
            if vertex.kind == "terminate" and len(active) > 1:
                return [replace(trail, active=frozenset([vertex]))]
            if not self.network.rests(vertex):
                return self._pass(trail, vertex)
        occupied = {each.region for each in active}
        for owner in (self.root, *active) if not _is_over(active) else ():
            for region in owner.regions:
                if region.vertices and region not in occupied:
                    return [self._by_default(trail, region)]
        for vertex in reversed(active):
            if moves := [m for m in self.network.leaving[vertex] if _completes(trail, m)]:
                stays = replace(trail, declined=trail.declined | {vertex})
                rest = [] if any(each.guard is TRUE for each in moves) else [stays]
                none = none_of(*(each.guard for each in moves))
                return self._branches(trail, moves) + [self._guarded(t, none, vertex) for t in rest]
        return None

    def _pass(self, trail: Trail, vertex: Vertex) -> list[Trail]:
        moves = self.network.leaving[vertex]
        if vertex.kind.endswith("history"):
            remembered = dict(trail.memory).get(vertex, frozenset())
            if remembered or not moves:
                trail = replace(trail, active=trail.active - {vertex})
                for state in self.ordered(remembered):
                    trail = self.enter(trail, state)
                return [trail]
        if not moves or not all(each.is_automatic for each in moves):
            message = f"this {vertex.kind} needs a way out that waits for nothing."
            return [self._lost(trail, vertex.place, message)]
        is_guarded = any(each.guard is not TRUE for each in moves)
        splits = vertex.kind == "fork" or (vertex.kind == "join" and not is_guarded)
        if len(moves) == 1 or not splits:
            return self._branches(trail, moves)
        if is_guarded:
            return [self._lost(trail, vertex.place, "the branches of a fork take no conditions.")]
        trail = self.take(trail, moves[0])
        for move in moves[1:]:
            trail = self.enter(self.act(trail, move.effect, move.arrow.place), move.target)
        return [trail]

    def _branches(self, trail: Trail, moves: list[Move]) -> list[Trail]:
        return [self.take(self._guarded(trail, m.guard, m.source), m) for m in moves]

    def _guarded(self, trail: Trail, guard: Node, where: Vertex) -> Trail:
        """A junction decides before the step's effects, everything else after them."""
        if where.kind != "junction":
            guard = self.book.after(where.place, guard, trail.changes)
        return replace(trail, guards=(*trail.guards, guard))

    def _by_default(self, trail: Trail, region: Region) -> Trail:
        starts = [v for v in region.vertices if v.kind == "initial" and self.network.leaving[v]]
        starts = starts or [each for each in region.vertices if each.is_state]
        if len(starts) == 1:
            return self.enter(trail, starts[0])
        message = f"'{region.owner.name}' needs one initial state. Draw an arrow to it from [*]."
        return self._lost(trail, region.owner.place, message)

    def _leave(self, trail: Trail, region: Region) -> Trail:
        left = frozenset(v for v in trail.active if any(e.region is region for e in v.lineage))
        memory = dict(trail.memory)
        for mark in self.network.recalled:
            if mark.region and mark.region.owner in left:
                inner = [v for v in left if any(e.region is mark.region for e in v.lineage)]
                kept = (v for v in inner if mark.kind != "history" or v.region is mark.region)
                memory[mark] = frozenset(each for each in kept if each.kind == "state")
        for vertex in reversed(self.ordered(left)):
            for effect in self.network.on_exit.get(vertex, ()):
                trail = self.act(trail, effect, vertex.place)
        return replace(trail, active=trail.active - left, memory=frozenset(memory.items()))

    def _lost(self, trail: Trail, place: Place, message: str) -> Trail:
        return replace(trail, doubt=trail.doubt or self.book.doubt(place, message))


def _is_over(active: list[Vertex]) -> bool:
    return any(each.kind == "terminate" for each in active)


def _scope(move: Move) -> Region | None:
    """The innermost region that holds both ends: whatever is active in it is left."""
    ends = [each.lineage for each in (move.source, move.target, *move.joined)]
    if move.arrow.kind == "local" and move.source in ends[1][1:]:
        return ends[1][ends[1].index(move.source) - 1].region
    shared = set.intersection(*({each.region for each in end} for end in ends))
    return next((each.region for each in ends[0] if each.region in shared), None)


def _completes(trail: Trail, move: Move) -> bool:
    """Whether this step has just finished what an automatic move waits for."""
    sources = (move.source, *move.joined)
    if not move.is_automatic or move.source in trail.declined or not trail.active >= {*sources}:
        return False
    regions = [region for each in sources for region in each.regions]
    ends = [each for each in trail.active if each.kind == "final" and each.region in regions]
    return len(ends) == len(regions) and not trail.entered.isdisjoint((*sources, *ends))
