"""Ties objectives to the cases and operations that a specification's suites have."""

from collections.abc import Iterable
from dataclasses import replace

from registry.descriptions.formats.agreements.model import Objective
from registry.descriptions.model.suite import Case, Suite
from registry.descriptions.problems import did_you_mean


def cases_by_name(suites: Iterable[Suite]) -> dict[str, Case]:
    return {f"{s.name}: {case.name}": case for s in suites for case in s.cases if case.steps}


def fitted(objectives: Iterable[Objective], suites: Iterable[Suite]) -> list[Objective]:
    """One that names what no case does is given the reason why it cannot be measured."""
    cases = cases_by_name(suites)
    short = {case.name: name for name, case in cases.items()} | {name: name for name in cases}
    called = {step.call.casefold(): step.call for case in cases.values() for step in case.steps}
    return [_fitted(each, short, called) if each.is_measurable else each for each in objectives]


def _fitted(objective: Objective, cases: dict[str, str], called: dict[str, str]) -> Objective:
    case, operation = objective.case, objective.operation
    if case and case not in cases:
        hint = did_you_mean(case, cases)
        return replace(
            objective, reason=f"the suites have no case '{case}'{'.' * bool(hint)}{hint}"
        )
    if operation and operation.casefold() not in called:
        return replace(objective, reason=f"no case calls an operation '{operation}'")
    return replace(
        objective, case=case and cases[case], operation=called.get(operation.casefold(), "")
    )
