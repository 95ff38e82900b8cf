"""Finds new runs by making a known one go the other way at one of its forks."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Literal

from certification.engine.processes.analysis.scouting import Plan, Run, scout
from certification.engine.processes.analysis.solving import Solver, Values, related
from certification.engine.processes.analysis.survey import Survey
from certification.engine.processes.analysis.symbols import candidates
from certification.engine.processes.analysis.terms import Spot
from registry.descriptions.files.xml import namespace_of
from registry.descriptions.formats.bpel.model import BPEL, Flow, ForEach, Process, Scope, is_vendors
from registry.descriptions.values.paths import value_at

MOST_REPAIRS = 10
MOST_GUESSES = 24

Miss = Literal["infeasible", "undecided"]


class Explorer:
    """`runs` are all that it has made, and `covered` is what they reached."""

    def __init__(self, process: Process) -> None:
        self.process, self.solver = process, Solver()
        self.runs: list[Run] = []
        self.covered: set[str] = set()
        self.first = self.run(Plan())

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.process)

    @cached_property
    def _is_orderly(self) -> bool:
        """Whether one run can speak for every engine and every timing."""
        activities = self.process.activities.values()
        loops = (each for each in activities if isinstance(each, ForEach))
        is_loose = any(each.is_parallel or each.enough for each in loops)
        return not (self.survey.racing or is_loose or any(map(is_vendors, activities)))

    @cached_property
    def _interruptions(self) -> set[str]:
        """The branches before which a scope may have been cut short at any of several points."""
        found: set[str] = set()
        for each in self.process.activities.values():
            if isinstance(each, Scope):
                found.update(c.id for c in each.catches if namespace_of(c.fault) in ("", BPEL))
                is_concurrent = any(isinstance(e, Flow) for e in each.walk()) or each.events
                found.update(c.id for c in each.catches if is_concurrent)
        return found

    def run(self, plan: Plan, repairs: int = MOST_REPAIRS) -> Run:
        """Where other values would spare the process a fault, the fault was ours, and is mended."""
        run = scout(self.process, plan)
        for _ in range(0 if plan.is_hostile else repairs):
            broken = (
                n for n, each in enumerate(run.forks) if each.kind == "guard" and not each.taken
            )
            if (index := next(broken, None)) is None or not (values := self._values(run, index, 1)):
                break
            run = scout(self.process, replace(run.plan, values=run.plan.values | values))
        self.runs.append(run)
        self.covered |= run.covered
        return run

    def turn(self, run: Run, index: int, way: int) -> Run | Miss:
        """A run that is the same up to a fork, and there takes another way."""
        fork = run.forks[index]
        if fork.kind == "choice":
            plan = run.changed(index, {})
            plan = replace(plan, choices=(*plan.choices, fork.leads[way]))
        elif values := self._values(run, index, way):
            plan = run.changed(index, values)
        else:
            return "infeasible" if self._is_ruled_out(run, index, way) else "undecided"
        found = self.run(replace(plan, is_hostile=plan.is_hostile or fork.kind == "guard"))
        return found if _has_turned(found, run, index, way) else "undecided"

    def guess(self, run: Run, index: int, way: int) -> Run | None:
        """Where the solver cannot follow a condition, other valid values may still turn it."""
        for values in _guesses(run, index):
            found = self.run(run.changed(index, values))
            if _has_turned(found, run, index, way):
                return found
        return None

    def _values(self, run: Run, index: int, way: int) -> Values | None:
        goal = run.forks[index].demand(way)
        return (
            self.solver.solve(related(goal, run.demands(index)), run.given) if goal.keys else None
        )

    def _is_ruled_out(self, run: Run, index: int, way: int) -> bool:
        fork = run.forks[index]
        if not self._is_orderly or self._interruptions.intersection(run.path[: fork.before]):
            return False
        return self.solver.is_impossible(related(fork.demand(way), run.demands(index)))


def _has_turned(found: Run, run: Run, index: int, way: int) -> bool:
    leads = run.forks[index].leads
    wanted = [each for each in (*run.turns[:index], (leads[0], leads[way])) if each[0]]
    return [each for each in found.turns if each[0]][: len(wanted)] == wanted


def _guesses(run: Run, index: int) -> Iterator[Values]:
    term, random = run.forks[index].term, Random(0)
    parts = term.parts() if term else []
    spots: list[Spot] = [each.value for each in parts if each.op == "input"]
    spots = [each for each in spots if candidates(each.shape)]
    for _ in range(MOST_GUESSES if spots else 0):
        values = {each.origin: deepcopy(run.given[each.origin].values) for each in spots}
        for spot in spots:
            if value_at(values[spot.origin], spot.path) is not None:
                holder = value_at(values[spot.origin], spot.path[:-1])
                holder[spot.path[-1]] = random.choice(candidates(spot.shape))
        yield values
