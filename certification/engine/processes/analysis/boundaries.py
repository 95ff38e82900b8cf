"""Runs on each side of every threshold, as close to it as the schema allows."""

from collections.abc import Iterator
from functools import partial

import z3

from certification.engine.processes.analysis.covering import length
from certification.engine.processes.analysis.exploring import Explorer
from certification.engine.processes.analysis.formulas import Formulas
from certification.engine.processes.analysis.scouting import Run
from certification.engine.processes.analysis.solving import related
from certification.engine.processes.analysis.terms import Term, either, negation
from registry.descriptions.expressions.terms import Formula
from registry.descriptions.formats.bpel.xpath import COMPARISONS

GAPS = ("0", "1/100", "1", "100")
MOST_RUNS_TRIED = 3
MOST_BOUNDARIES = 400


def boundary_runs(explorer: Explorer) -> Iterator[tuple[str, Run]]:
    """Each with the comparison that it pins, and the side."""
    found = 0
    for passes in _passes(explorer).values():
        pinned: set[tuple[int, bool]] = set()
        for run, index in passes[:MOST_RUNS_TRIED]:
            for number, comparison in enumerate(_comparisons(run.forks[index].demand(1))):
                for side in (True, False):
                    if (number, side) in pinned or found >= MOST_BOUNDARIES:
                        continue
                    if near := _near(explorer, run, index, comparison, side):
                        pinned.add((number, side))
                        found += 1
                        yield f"{comparison} is {'just' if side else 'just not'} true", near


def _passes(explorer: Explorer) -> dict[tuple[str, ...], list[tuple[Run, int]]]:
    """For each condition, the runs that come to it by different ways, the shortest first."""
    found: dict[tuple[str, ...], dict[tuple[str, ...], tuple[Run, int]]] = {}
    for run in sorted(explorer.runs, key=length):
        for index, fork in enumerate(run.forks):
            if fork.kind == "test" and fork.term and fork.term.keys and not fork.round:
                found.setdefault(fork.leads, {}).setdefault(run.path[: fork.before], (run, index))
    return {leads: list(ways.values()) for leads, ways in found.items()}


def _comparisons(test: Term) -> list[Term]:
    def is_numeric(term: Term) -> bool:
        return term.op not in ("=", "!=") or any(each.kind == "number" for each in term.args)

    return [
        each for each in test.parts() if each.op in COMPARISONS and each.keys and is_numeric(each)
    ]


def _near(explorer: Explorer, run: Run, index: int, comparison: Term, side: bool) -> Run | None:
    test = run.forks[index].demand(1)
    conditions = related(either(test, negation(test)), run.demands(index))
    conditions.append(comparison if side else negation(comparison))
    for gap in GAPS:
        more = partial(_decides_within, test, comparison, gap)
        if values := explorer.solver.solve(conditions, run.given, more):
            return explorer.run(run.changed(index, values))
    return None


def _decides_within(test: Term, comparison: Term, gap: str, formulas: Formulas) -> Formula:
    """The two sides are at most `gap` apart, and the whole test hangs on this comparison."""
    context, whole, part = formulas.context, formulas.holds(test), formulas.holds(comparison)
    outcomes = [z3.substitute(whole, (part, z3.BoolVal(each, context))) for each in (True, False)]
    left, right = map(formulas.number, comparison.args)
    are_near = z3.Abs(left.value - right.value) <= z3.RealVal(gap, context)
    is_plain = z3.Or(left.value == right.value, z3.Abs(left.value - right.value) * 100 >= 1)
    are_there = [formulas.view("boolean", each) for each in comparison.args if each.kind == "nodes"]
    are_numbers = z3.Not(z3.Or(left.is_nan, right.is_nan))
    return z3.And(z3.Xor(*outcomes), are_near, is_plain, are_numbers, *are_there)
