"""What each case of a suite covers, and which mutants it catches, found against the mock."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from random import Random

from certification.engine.bindings.choice import serving_of
from certification.engine.mock.examiner import Examiner
from certification.engine.mock.mutants import behaviour_of
from certification.engine.mock.recordings import Recording, Take
from certification.engine.mock.strength import MOST_MUTANTS, mutants_of
from certification.engine.mock.trials import Bench
from certification.engine.results import Finding
from certification.engine.selection.signatures import leaves_of
from registry.descriptions.exports.native import suite_yaml
from registry.descriptions.model.suite import Case, Suite
from registry.descriptions.specification import Specification
from registry.descriptions.values.paths import value_at


@dataclass
class Profile:
    covered: set[Hashable] = field(default_factory=set)
    caught: set[int] = field(default_factory=set)  # mutants, by number
    is_measured: bool = False


class Profiler:
    """Works within `with profiler.bench.host`."""

    def __init__(self, specification: Specification, params: Mapping[str, str], seed: int) -> None:
        self._specification, self._params, self._seed = specification, params, seed
        called = {None, *(step.call for case in specification.cases for step in case.steps)}
        found = [each for each in mutants_of(specification) if each.operation in called]
        self.mutants = Random(seed).sample(found, min(len(found), MOST_MUTANTS))
        self.bench = Bench(serving_of(specification.interface), params, seed)

    def fill(self, profile: Profile, suite: Suite, case: Case) -> Iterator[None]:
        """A case whose strength the mock cannot show covers one thing more: its own text."""
        profile.covered.update(_stated(case))
        if case.is_plain:
            yield from self._measure(replace(suite, cases=(case,)), profile)
        if not profile.is_measured:
            profile.covered.add(suite_yaml(replace(suite, cases=(replace(case, name=""),))))

    def _measure(self, suite: Suite, profile: Profile) -> Iterator[None]:
        alone = replace(self._specification, suites=[suite])
        right = Recording(behaviour_of(None, alone, self._params, self._seed), self._seed)
        examiner = Examiner(self.bench, "suites", alone, whole_runs=False)
        outcome = yield from examiner.admit(right)
        if isinstance(outcome, Finding) or len(right.takes) < len(suite.cases[0].steps):
            return
        profile.is_measured = True
        profile.covered.update(_played(right.takes))
        for number, mutant in enumerate(self.mutants):
            make = partial(behaviour_of, mutant, alone, self._params)
            if (yield from examiner.examine(mutant, make)).finding:
                profile.caught.add(number)


def _stated(case: Case) -> Iterator[Hashable]:
    level = case.level
    yield from [("requirement", case.requirement)] * bool(case.requirement)
    yield from (("order", *each) for each in pairwise(step.call for step in case.steps))
    for step in case.steps:
        yield ("outcome", level, step.call, step.fault)
        yield from [("time limit", level, step.call, step.within)] * bool(step.within)
        yield from [("whole answer", level, step.call)] * bool(step.pin)
        told = (r.path for each in step.expect for r in each.references if r.root == "result")
        yield from (("checked field", level, step.call, path) for path in told)


def _played(takes: list[Take]) -> Iterator[Hashable]:
    state = ""
    for take in takes:
        operation, transition = take.heard.responder.operation, take.reaction.transition
        yield from (("illegal call", operation.name, each) for each in take.reaction.forbidden_in)
        if transition:
            yield ("transition", transition, state if transition.sources[1:] else "")
            state = transition.to or state
        for leaf in leaves_of(operation.request):
            value = value_at(take.heard.inputs, leaf.path)
            if leaf.values or leaf.kind == "flag" or not leaf.required:
                is_choice = leaf.values or leaf.kind == "flag"
                yield (
                    "choice",
                    operation.name,
                    leaf.path,
                    str(value) if is_choice else value is None,
                )
