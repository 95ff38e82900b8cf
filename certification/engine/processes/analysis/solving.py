"""Finds schema-valid messages that meet conditions, or proves that there are none."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import NamedTuple

import z3

from certification.engine.processes.analysis.formulas import Formulas
from certification.engine.processes.analysis.symbols import Symbols
from certification.engine.processes.analysis.terms import Origin, Spot, Term
from certification.engine.processes.messages import NIL, flaw_in, item_of
from certification.engine.processes.running.trees import record_of
from registry.descriptions.expressions.terms import Formula
from registry.descriptions.formats.bpel.data import Form
from registry.descriptions.formats.xsd.model import XmlField
from registry.descriptions.values.paths import value_at
from registry.descriptions.values.shapes import Fields, Group, Value, names_in

EFFORT = 2_000_000  # z3's own steps, so that an answer does not depend on the machine
MOST_MILLISECONDS = 2_000  # its theory of strings does not count all its steps

Values = dict[Origin, Fields]


class Given(NamedTuple):
    form: Form
    values: Fields


def related(goal: Term, others: Iterable[Term]) -> list[Term]:
    """The goal, and the conditions that a change to its values could upset."""
    keys, left, found = set(goal.keys), [each for each in others if each.keys], [goal]
    while touching := [each for each in left if not keys.isdisjoint(each.keys)]:
        keys.update(*(each.keys for each in touching))
        found += touching
        left = [each for each in left if each not in touching]
    return found


class Solver:
    def __init__(self) -> None:
        self._context = z3.Context()

    def is_impossible(self, conditions: list[Term]) -> bool:
        posed = self._posed(conditions, is_proof=True)
        return posed is not None and bool(posed[0].check() == z3.unsat)

    def witness(self, goal: Term, marks: Mapping[str, Term]) -> set[str] | None:
        """The marks that hold in one solution."""
        if (posed := self._posed([goal], is_proof=False)) is None or posed[0].check() != z3.sat:
            return None
        model, formulas = posed[0].model(), posed[1]
        shallow_first = sorted(marks.items(), key=lambda each: each[1].depth)
        truths = ((key, formulas.view("boolean", term)) for key, term in shallow_first)
        try:
            return {key for key, truth in truths if z3.is_true(model.eval(truth, True))}
        except RecursionError:
            return None

    def solve(
        self,
        conditions: list[Term],
        given: Mapping[Origin, Given],
        more: Callable[[Formulas], Formula] | None = None,
    ) -> Values | None:
        """The messages that must change, each as little as will do."""
        if (posed := self._posed(conditions, False, more)) is None:
            return None
        solver, formulas = posed
        wishes = list(formulas.wishes)
        for spot, symbols in formulas.symbols.items():
            wishes += symbols.wishes(*_standing(spot, given[spot.origin].values))
        if (model := _granting(solver, wishes)) is None:
            return None
        changed = {spot.origin: deepcopy(given[spot.origin].values) for spot in formulas.symbols}
        for spot in sorted(formulas.symbols, key=lambda each: len(each.path)):
            _apply(formulas.symbols[spot], model, changed[spot.origin])
        return None if any(flaw_in(given[k].form, v) for k, v in changed.items()) else changed

    def _posed(
        self,
        conditions: list[Term],
        is_proof: bool,
        more: Callable[[Formulas], Formula] | None = None,
    ) -> tuple[z3.Solver, Formulas] | None:
        formulas, solver = Formulas(self._context, is_proof), z3.SimpleSolver(self._context)
        solver.set(rlimit=EFFORT, timeout=MOST_MILLISECONDS, ctrl_c=False)
        try:
            solver.add(*map(formulas.holds, conditions), *([more(formulas)] if more else []))
        except (RecursionError, z3.Z3Exception):
            return None
        solver.add(*(each for symbols in formulas.symbols.values() for each in symbols.limits()))
        return solver, formulas


def _granting(solver: z3.Solver, wishes: list[tuple[int, Formula]]) -> z3.ModelRef | None:
    """Gives up the least of the wishes that clash, until the rest can be granted."""
    ranks = {}
    for number, (rank, wish) in enumerate(wishes):
        switch = z3.Bool(f"wish {number}", solver.ctx)
        solver.add(z3.Implies(switch, wish))
        ranks[switch] = rank, number
    while (answer := solver.check(*ranks)) == z3.unsat and (clash := solver.unsat_core()):
        del ranks[min(clash, key=ranks.__getitem__)]
    return solver.model() if answer == z3.sat else None


def _standing(spot: Spot, values: Fields) -> tuple[bool, int, Value]:
    """Whether the node is there now, how many of its name there are, and its value."""
    holder, key = value_at(values, spot.path[:-1]), spot.path[-1]
    if isinstance(key, int):
        amount = len(holder or ())
        return key < amount, amount, value_at(values, spot.path)
    is_there = isinstance(holder, dict) and key in holder
    return is_there, 0, holder[key] if is_there else None


def _apply(symbols: Symbols, model: z3.ModelRef, values: Fields) -> None:
    """Its ancestors have been seen to already."""
    spot = symbols.spot
    holder = value_at(values, spot.parent.path) if spot.parent else values
    if spot.path[-1] == NIL and not isinstance(holder, dict) and model.eval(symbols.is_there, True):
        holder = {}
        if isinstance(outer := value_at(values, spot.path[:-2]), dict):
            outer[spot.path[-2]] = holder
    if not isinstance(holder, dict):
        return
    key, name = spot.path[-1], str(spot.path[-1 - spot.repeats])
    is_there = bool(model.eval(symbols.is_there, model_completion=True))
    if spot.repeats:
        amount, items = model.eval(symbols.amount, True).as_long(), holder.get(name, [])
        more = (item_of(spot.shape, name) for _ in range(min(amount, 1_000) - len(items)))
        holder[name] = [*items[:amount], *more]
    elif is_there and name not in holder:
        holder[name] = item_of(spot.shape, name)
    elif not is_there:
        holder.pop(name, None)
    if spot.parent and (record := record_of(spot.parent.shape)):
        _settle_groups(record.content, holder, name)
    if is_there and isinstance(key, str):
        holder[key] = symbols.value_in(model, holder[key])
    elif is_there and isinstance(key, int) and key < len(holder[name]):
        holder[name][key] = symbols.value_in(model, holder[name][key])


def _settle_groups(group: Group, values: Fields, name: str) -> None:
    """Once a field has come or gone, the other members of its choices and groups follow suit."""
    names = [names_in(each) if isinstance(each, Group) else {each.name} for each in group.members]
    is_there = values.get(name, []) != []
    for member, own in zip(group.members, names, strict=True):
        if name in own and isinstance(member, Group):
            _settle_groups(member, values, name)
        elif name not in own and group.kind == "choice" and is_there:
            for each in own:
                values.pop(each, None)
        elif name not in own and isinstance(member, XmlField) and member.name not in values:
            lacks_one = group.kind == "choice" and not any(values.keys() & each for each in names)
            if member.required and (lacks_one or (is_there and group.kind == "all")):
                values[member.name] = item_of(member.shape, member.name)
