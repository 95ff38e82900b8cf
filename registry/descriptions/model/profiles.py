"""Which operations, transitions and cases a profile brings into scope.

A test that names no listed requirement belongs to every profile, as far as its operations do.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from registry.descriptions.model.interface import Interface
from registry.descriptions.model.protocol import Excerpt, Protocol, Transition
from registry.descriptions.model.requirements import Profile, Requirement
from registry.descriptions.model.suite import Case, Suite
from registry.descriptions.problems import Problem
from registry.descriptions.wording import series


@dataclass
class Reach:
    profile: Profile
    requirements: dict[str, Requirement]
    interface: Interface
    whole_protocols: list[Protocol]
    suites: list[Suite] = field(repr=False)

    @cached_property
    def protocols(self) -> list[Excerpt]:
        """How an operation refuses is of no concern where nothing asks it to succeed."""
        admitted = [Excerpt.of(each, self._admits_transition) for each in self.whole_protocols]
        idle = _succeeding(self.whole_protocols) - _succeeding(admitted)
        return [
            Excerpt.of(each, lambda t: self._admits_transition(t) and t.call not in idle)
            for each in self.whole_protocols
        ]

    @cached_property
    def operations(self) -> list[str]:
        """An operation that nothing speaks of is asked of every service."""
        stated = {name for each in self.whole_protocols for name in each.operations}
        spoken_of = stated | self._asked_for(inside=False) | _called(self._all_cases)
        needed = {name for each in self.protocols for name in each.operations}
        needed |= {step.call for each in self.whole_protocols for step in each.setup}
        needed |= self._asked_for(inside=True) | _called(self._own_cases)
        common = [each for each in self._all_cases if each.requirement not in self.requirements]
        needed |= _called(common) - stated - self._asked_for(inside=False)
        return [
            each for each in self.interface.operations if each in needed or each not in spoken_of
        ]

    @cached_property
    def cases(self) -> list[Case]:
        offered = set(self.operations)
        fitting = [each for each in self._all_cases if _called([each]) <= offered]
        kept: list[Case] = []
        wanted: set[str] = set()
        for case in reversed(fitting):  # a case that gives another its variables stays with it
            if self._admits(case.requirement) or wanted.intersection(case.gives):
                kept.append(case)
                wanted.update(case.takes)
        return kept[::-1]

    def problems(self) -> Iterator[Problem]:
        """What would let a service earn the profile untested, or be blamed for what it left out."""
        start = f"the profile '{self.profile.name}'"
        kept = [t for each in self.protocols for t in each.transitions]
        whole = [t for each in self.whole_protocols for t in each.transitions]
        tests: list[Case | Transition] = [*kept, *self._own_cases]
        lost = {t.requirement for t in whole} - {each.requirement for each in tests}
        if names := [name for name in self.profile.requirements if name in lost]:
            message = (
                f"in {start}, nothing leads to the transitions of {series(names)}. "
                "Add the requirements of the transitions that lead there."
            )
            yield Problem(self.profile.place, message)
            return
        undescribed = {t.call for t in whole} - {t.call for t in kept}
        undescribed |= _succeeding(self.whole_protocols) - _succeeding(self.protocols)
        for name in (each for each in self.operations if each in undescribed):
            needed = (t.requirement for t in whole if t.call == name and not t.fault)
            owners = [each for each in dict.fromkeys(needed) if each and each not in self._members]
            remedy = f"Add {series(owners, 'or')}" if owners else "Add what leads to one"
            message = (
                f"{start} needs {name}, but holds no transition in which it succeeds. {remedy}."
            )
            yield Problem(self.profile.place, message)

    @cached_property
    def _all_cases(self) -> list[Case]:
        return [case for suite in self.suites for case in suite.cases]

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self.profile.requirements)

    @cached_property
    def _own_cases(self) -> list[Case]:
        return [each for each in self._all_cases if each.requirement in self._members]

    @cached_property
    def _optional(self) -> set[str]:
        return self._asked_for(inside=False) - self._asked_for(inside=True)

    def _admits(self, requirement: str) -> bool:
        return requirement in self._members or requirement not in self.requirements

    def _admits_transition(self, transition: Transition) -> bool:
        if transition.requirement in self.requirements:
            return transition.requirement in self._members
        return transition.call not in self._optional

    def _asked_for(self, inside: bool) -> set[str]:
        chosen = (e for e in self.requirements.values() if (e.id in self._members) == inside)
        return {name for each in chosen for name in each.operations}


def _succeeding(protocols: Sequence[Protocol]) -> set[str]:
    return {t.call for each in protocols for t in each.transitions if t.call and not t.fault}


def _called(cases: list[Case]) -> set[str]:
    return {step.call for case in cases for step in case.steps}
