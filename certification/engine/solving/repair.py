"""Changes as little of a message as it takes to make a condition hold."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import copy
from decimal import Decimal
from functools import partial
from random import Random
from typing import Literal

from certification.engine.solving.candidates import Candidates
from certification.engine.solving.placing import placed
from certification.engine.values.valid import NoValue
from registry.descriptions.expressions.nodes import (
    COMPARISONS,
    Apply,
    Node,
    Reference,
    Scope,
    value_or_null,
)
from registry.descriptions.expressions.operators import Undefined, is_number, subtract
from registry.descriptions.values.paths import Path, field_at, overlap, value_at
from registry.descriptions.values.shapes import Many, Shape, Value
from registry.descriptions.values.validity import violation

HOPELESS = 1_000  # the cost of a clause that no field of the message can change
SIDESTEPS = 3

Unmet = tuple[int, list[Node]]
Propose = Callable[[Candidates, Shape, Value], Iterator[Value]]


class Repair:
    """A local search over one message: the request for a tester, the answer for a stand-in."""

    def __init__(
        self,
        scope: Scope,
        root: Literal["input", "result"],
        shape: Shape,
        random: Random,
        fixed: Collection[Path] = (),
    ) -> None:
        self.scope, self.root, self.shape = copy(scope), root, shape
        self.random, self.fixed = random, fixed
        self._free_paths: dict[Node, list[Path]] = {}

    def until(self, condition: Node, message: Value) -> tuple[bool, Value]:
        """Whether the condition could be met, and the message that does so or came nearest."""
        cost, failing = self._unmet_by(condition, message)
        # With one field to change, a step that gains nothing leads nowhere new.
        sidesteps = SIDESTEPS if cost and len(self._free(condition)) > 1 else 0
        while 0 < cost < HOPELESS:
            best = self._best(condition, message, failing, Candidates.aimed)
            if best is None or best[0][0] >= cost:
                blind = self._best(condition, message, failing, Candidates.blind)
                best = blind if best is None or (blind and blind[0][0] < best[0][0]) else best
            if best is None or (best[0][0] >= cost and not sidesteps):
                break
            sidesteps -= best[0][0] >= cost
            (cost, failing), message = best
        return cost == 0, message

    def _best(
        self, condition: Node, message: Value, failing: list[Node], propose: Propose
    ) -> tuple[Unmet, Value] | None:
        clauses = dict.fromkeys(failing)
        changes = [each for clause in clauses for each in self._changes(clause, message, propose)]
        self.random.shuffle(changes)
        best: tuple[Unmet, Value] | None = None
        for path, shape, value in changes:
            if value is not None and violation(shape, value):
                continue
            with suppress(NoValue):
                option = self._with(message, path, value)
                unmet = self._unmet_by(condition, option)
                if (best is None or unmet[0] < best[0][0]) and not self._spoils(message, option):
                    best = unmet, option
            if best and best[0][0] == 0:
                break
        return best

    def _spoils(self, message: Value, option: Value) -> bool:
        moved = any(value_at(option, path) != value_at(message, path) for path in self.fixed)
        return moved or violation(self.shape, option) not in ("", violation(self.shape, message))

    def _unmet_by(self, condition: Node, message: Value) -> Unmet:
        setattr(self.scope, self.root, message)
        return self._unmet(condition, True)

    def _unmet(self, node: Node, wanted: bool) -> Unmet:
        """How many clauses would have to turn, and which could."""
        name, parts = (node.name, node.operands) if isinstance(node, Apply) else ("", ())
        if name == "not":
            return self._unmet(parts[0], not wanted)
        if name in ("and", "or", "implies"):
            flips = name == "implies"
            each = [self._unmet(p, wanted != (flips and i == 0)) for i, p in enumerate(parts)]
            return _every(each) if wanted == (name == "and") else _any(each)
        if name == "if":
            then = _every([self._unmet(parts[0], True), self._unmet(parts[1], wanted)])
            return _any(
                [then, _every([self._unmet(parts[0], False), self._unmet(parts[2], wanted)])]
            )
        with suppress(Undefined):
            if node.holds(self.scope) == wanted:
                return 0, []
        return (1, [node]) if self._free(node) else (HOPELESS, [])

    def _free(self, clause: Node) -> list[Path]:
        if clause not in self._free_paths:
            paths = (each.path for each in clause.references if each.root == self.root)
            free = (p for p in paths if not any(p[: len(fixed)] == fixed for fixed in self.fixed))
            self._free_paths[clause] = list(dict.fromkeys(free))
        return self._free_paths[clause]

    def _changes(
        self, clause: Node, message: Value, propose: Propose
    ) -> Iterator[tuple[Path, Shape, Value]]:
        has_mod = any(each.name == "mod" for each in clause.applications)
        for path in self._free(clause):
            if (field := field_at(self.shape, path)) is None:
                continue
            setattr(self.scope, self.root, message)
            parts = (value_or_null(part, self.scope) for part in self._apart_from(clause, path))
            known = [each for each in parts if each is not None]
            gap = partial(self._gap, clause, message, path)
            candidates = Candidates(known, gap, self._patterns(clause), has_mod, self.random)
            with suppress(ArithmeticError):
                for value in propose(candidates, field.shape, value_at(message, path)):
                    yield path, field.shape, value

    def _with(self, message: Value, path: Path, value: Value) -> Value:
        """A name after a list stands for that field of every item."""
        for length in range(len(path)) if isinstance(value, list) else ():
            holder = field_at(self.shape, path[:length])
            if holder and isinstance(holder.shape, Many) and isinstance(path[length], str):
                message = placed(self.shape, message, path[:length], [])
                for index, item in enumerate(value):
                    spot = (*path[:length], index, *path[length:])
                    message = placed(self.shape, message, spot, item)
                return message
        return placed(self.shape, message, path, value)

    def _apart_from(self, node: Node, path: Path) -> Iterator[Node]:
        if not any(r.root == self.root and overlap(r.path, path) for r in node.references):
            yield node
        elif not isinstance(node, Reference):
            assert isinstance(node, Apply)
            for operand in node.operands:
                yield from self._apart_from(operand, path)

    def _patterns(self, clause: Node) -> list[str]:
        calls = (each for each in clause.applications if each.name == "matches")
        found = (value_or_null(each.operands[1], self.scope) for each in calls)
        return [each for each in found if isinstance(each, str)]

    def _gap(self, clause: Node, message: Value, path: Path, value: Value) -> Decimal | None:
        if value is None or not (isinstance(clause, Apply) and clause.name in COMPARISONS):
            return None
        with suppress(Undefined, NoValue):
            setattr(self.scope, self.root, self._with(message, path, value))
            gap = subtract(*(side.evaluate(self.scope) for side in clause.operands))
            if is_number(gap) and Decimal(gap).is_finite():
                return Decimal(gap)
        return None


def _every(parts: list[Unmet]) -> Unmet:
    return sum(cost for cost, _ in parts), [clause for _, each in parts for clause in each]


def _any(parts: list[Unmet]) -> Unmet:
    cost = min(cost for cost, _ in parts)
    return cost, [c for own, each in parts if cost and own < HOPELESS for c in each]
