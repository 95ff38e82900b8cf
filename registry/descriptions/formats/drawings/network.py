"""Sorts a chart's moves by where they start, and settles what unlabelled arrows and joins mean."""

from collections import defaultdict
from dataclasses import replace

from registry.descriptions.expressions.nodes import TRUE, all_of, none_of
from registry.descriptions.formats.drawings.binder import Binder, Move
from registry.descriptions.formats.drawings.chart import Chart, Vertex
from registry.descriptions.formats.drawings.phrases import Effect


class Network:
    def __init__(self, chart: Chart, binder: Binder) -> None:
        self.chart, self.binder, self.book = chart, binder, binder.book
        self.leaving: dict[Vertex, list[Move]] = defaultdict(list)
        self.finals: set[Vertex] = set()  # states in which a conversation may end
        self.moves = binder.moves(chart)
        arriving: dict[Vertex, list[Move]] = defaultdict(list)
        for move in self.moves:
            self.leaving[move.source].append(move)
            arriving[move.target].append(move)
        for vertex, moves in arriving.items():
            if vertex.kind in ("fork", "join") and len(moves) > 1:
                self._join(vertex, moves)
        for vertex, moves in list(self.leaving.items()):
            self._resolve_else(vertex, moves)
            if self.rests(vertex):
                self.leaving[vertex] = [each for each in moves if self._keeps(each, moves)]
        self.recalled = [each for each in arriving if each.kind.endswith("history")]
        self.on_entry, self.on_exit = {}, {}
        for vertex in (chart.root, *chart.root.inside()):
            self.on_entry[vertex] = self._actions(vertex, vertex.on_entry)
            self.on_exit[vertex] = self._actions(vertex, vertex.on_exit)

    def rests(self, vertex: Vertex) -> bool:
        """An initial mark is a state of its own when it takes a call to leave it."""
        if vertex.kind == "initial":
            return not all(each.is_automatic for each in self.leaving[vertex])
        return vertex.is_state or vertex.kind == "terminate"

    def _actions(self, vertex: Vertex, texts: list[str]) -> list[Effect]:
        # What a state does on entry can matter only through a variable.
        quietly = not self.book.names.variables
        return [self.book.effect(vertex.place, each, quietly) for each in texts if each]

    def _keeps(self, move: Move, siblings: list[Move]) -> bool:
        """People leave out a label as often as they mean "at once", so that is never assumed."""
        if not move.is_automatic or move.joined or move.declared_automatic:
            return True
        source, target = move.source, move.target
        is_plain = move.guard is TRUE and move.effect == Effect()
        can_complete = bool(source.regions) and all(
            any(each.kind == "final" for each in region.vertices) for region in source.regions
        )
        if target.kind == "final" and is_plain and not can_complete:
            if not target.lineage[1:]:
                self.finals.add(source)
                return False
            if len(siblings) == 1 and not source.regions:
                return True
        if not can_complete:
            self.binder.leave_unbound(move)
        return True

    def _resolve_else(self, vertex: Vertex, moves: list[Move]) -> None:
        plain = [each for each in moves if each.guard is TRUE]
        if vertex.kind in ("choice", "junction") and len(plain) == 1:
            plain[0].is_else = True
        for move in (each for each in moves if each.is_else):
            rivals = (
                each.guard
                for each in moves
                if not each.is_else
                and (each.terms.call, each.terms.after) == (move.terms.call, move.terms.after)
            )
            move.guard = all_of(move.guard, none_of(*rivals))

    def _join(self, join: Vertex, arriving: list[Move]) -> None:
        """What leaves a join becomes a move from all the states before it."""
        sources = [self._waiting_place(each, join) for each in arriving]
        if len({each.region for each in sources}) < len(sources):
            for source in sources:
                source.doubts.append("it leads to a join, but not from a region of its own.")
            return
        onward = self.leaving[join]
        first = Move(
            arrow=arriving[0].arrow, source=sources[0], target=join, terms=arriving[0].terms
        )
        first.terms = replace(first.terms, call=None, after=None)
        for move in onward if not all(each.is_automatic for each in onward) else [first]:
            self.leaving[sources[0]].append(
                replace(move, source=sources[0], joined=(*sources[1:],))
            )

    def _waiting_place(self, move: Move, join: Vertex) -> Vertex:
        source = move.source
        if source.is_state and move.is_automatic and move.guard is TRUE and move.effect == Effect():
            self.leaving[source].remove(move)
            return source
        move.target = Vertex(f"{source.name} done", "state", join.place, source.region)
        return move.target
